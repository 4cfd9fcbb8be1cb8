import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import manifest from '../../package.json' with { type: 'json' };
import { GroundwireError } from '../core/errors.ts';
import { failureOf, traceOf } from './failure.ts';
import { mcpTools, type ToolOptions } from './mcp-tools.ts';
import { Queue } from './queue.ts';

export interface McpOptions extends ToolOptions {
  /** Cancels the calls in progress, and ends the session. */
  readonly signal: AbortSignal;
  readonly log: (message: string) => void;
}

/** Serves the tools on standard input and output, until the input has ended and its calls are answered. */
export async function serveMcp({ signal, log, ...options }: McpOptions): Promise<void> {
  const tools = mcpTools(options);
  const queue = new Queue({ concurrency: 4, maxQueue: Number.POSITIVE_INFINITY });
  queue.start();

  // Not McpServer, which declares draft-07 schemas and drops a misnamed filter before a tool can refuse it.
  const server = new Server({ name: 'groundwire', version: manifest.version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map(({ listing }) => listing) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }): Promise<CallToolResult> => {
    try {
      const tool = tools.find(({ listing }) => listing.name === params.name);
      if (!tool) throw new GroundwireError('NOT_FOUND', 'This server has no such tool.');
      const result = await queue.run(signal, () => tool.run(params.arguments ?? {}, { signal }));
      return { content: asText(result), structuredContent: { ...result } };
    } catch (error) {
      if (!signal.aborted && !(error instanceof GroundwireError)) log(`A tool failed: ${traceOf(error)}`);
      return { content: asText({ error: failureOf(error) }), isError: true };
    }
  });

  const closed = new Promise<void>((resolve) => {
    server.onclose = resolve;
  });
  const close = (): void => void server.close();
  // A round of the event loop lets the last calls reach the queue, and another lets their answers out.
  process.stdin.once('end', () => setImmediate(() => queue.onIdle().then(() => setImmediate(close))));
  await server.connect(new StdioServerTransport());
  if (signal.aborted) close();
  signal.addEventListener('abort', close);
  await closed;
  await queue.onIdle();
}

function asText(value: object): CallToolResult['content'] {
  return [{ type: 'text', text: JSON.stringify(value) }];
}
