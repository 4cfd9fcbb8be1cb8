// One call of an AI SDK model. Its text is checked, and all its other parts pass through.
import type { Message } from '../../core/models.ts';
import type { Checking } from '../checking.ts';
import { fieldFilter } from '../fields.ts';
import { type AgentOptions, type ContextOf, Step, type ContextRequest as StepRequest } from '../step.ts';
import type { ToolResult } from '../tool-results.ts';
import { historyOf, toolResultsOf } from './prompt.ts';
import { addUsage, type CallParams, joinText, type Model, type Part, type ProviderMetadata } from './protocol.ts';
import { sourcesOf } from './sources.ts';

export interface ContextRequest extends StepRequest {
  /** As given to `generateText` or `streamText`: a way to bring your own passages to the callback. */
  readonly providerOptions?: ProviderMetadata;
}

export interface Settings extends Checking, Pick<AgentOptions<ContextRequest>, 'fields'> {
  readonly context: ContextOf<ContextRequest>;
  readonly sources: boolean;
}

export class Call<Params extends CallParams> {
  readonly step: Step;
  /** The results of tools that the provider ran within this call. */
  readonly #ownResults: ToolResult[] = [];
  readonly #citesSources: boolean;
  #retryUsage: unknown;

  constructor({ context, fields, sources, ...checking }: Settings, params: Params, model: Model<Params>) {
    const format = params.responseFormat;
    this.#citesSources = sources;
    this.step = new Step(checking, {
      history: () => [...historyOf(params.prompt), ...this.#ownResults],
      context: (request) => context({ ...request, providerOptions: params.providerOptions }),
      retry: (feedback) => this.#retry(model, params, feedback),
      isChecked: format?.type === 'json' ? fieldFilter(fields, format.schema) : undefined,
      signal: params.abortSignal,
    });
  }

  note(part: Part): void {
    if (part.type === 'response-metadata' && typeof part.id === 'string') this.step.origin.responseId = part.id;
    this.#ownResults.push(...toolResultsOf(part));
  }

  /** The parts, with each run of text as the reader may see it. */
  async checked(parts: readonly Part[]): Promise<Part[]> {
    const checked: Part[] = [];
    let run: Part[] = [];
    const endRun = async (callsTool: boolean): Promise<void> => {
      const text = await this.step.shown(joinText(run), callsTool);
      if (text) checked.push({ ...run[0]!, text });
      run = [];
    };
    for (const part of parts) {
      // A provider that cites its sources breaks the text at each one, even within a sentence.
      if (part.type !== 'text' && part.type !== 'source') await endRun(part.type === 'tool-call');
      (part.type === 'text' ? run : checked).push(part);
      this.note(part);
    }
    await endRun(false);
    return [...checked, ...this.sources()];
  }

  sources(): Part[] {
    return this.#citesSources ? sourcesOf(this.step.answers) : [];
  }

  /** Adds the step's result, and what a retry cost. */
  finish<Finished extends Pick<Part, 'usage' | 'providerMetadata'>>(finished: Finished): Finished {
    const groundwire = this.step.result;
    if (!groundwire) return finished;
    const usage = addUsage(finished.usage, this.#retryUsage);
    return { ...finished, usage, providerMetadata: { ...finished.providerMetadata, groundwire } };
  }

  async #retry(model: Model<Params>, params: Params, feedback: readonly Message[]): Promise<string | undefined> {
    const added = feedback.map(({ role, content }) => ({ role, content: [{ type: 'text', text: content }] }));
    const { content, usage } = await model.doGenerate({ ...params, prompt: [...params.prompt, ...added] });
    this.#retryUsage = addUsage(this.#retryUsage, usage);
    return content.some(({ type }) => type === 'tool-call') ? undefined : joinText(content);
  }
}
