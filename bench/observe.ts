// What `onUngrounded: 'observe'` adds to a call, beside the bare model. The model answers at once, so nothing hides it.
import { generateText, type LanguageModel, simulateReadableStream, streamText, wrapLanguageModel } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { verifyingMiddleware } from '../src/integrations/ai-sdk/index.ts';
import { quantile } from '../src/math/statistics.ts';
import { createVerifier } from '../src/pipeline/create-verifier.ts';
import { printTable } from './support/table.ts';

const CALLS = Number(process.argv[2] ?? 200);
const WARM_UP = 5;
const prompt = 'How many people do the meeting rooms seat?';
const context = Array.from({ length: 5 }, (_, floor) =>
  Array.from(
    { length: 8 },
    (_, room) => `Room ${floor}0${room} seats ${floor + room + 4} people, and has a screen.`,
  ).join(' '),
);

let calls = 0;
/** No two are the same, so the verifier's cache is no help. */
const nextAnswer = (): string =>
  [1, 2, 3].map((room) => `There is space for ${++calls} people in the room numbered 10${room}.`).join(' ');
const end = {
  finishReason: { unified: 'stop', raw: undefined },
  usage: {
    inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 0, text: 0, reasoning: 0 },
  },
} as const;
const bare = new MockLanguageModelV3({
  doGenerate: async () => ({ ...end, content: [{ type: 'text', text: nextAnswer() }], warnings: [] }),
  doStream: async () => ({
    stream: simulateReadableStream({
      chunks: [
        { type: 'text-start', id: '1' },
        ...nextAnswer()
          .split(/(?= )/)
          .map((delta) => ({ type: 'text-delta', id: '1', delta }) as const),
        { type: 'text-end', id: '1' },
        { type: 'finish', ...end },
      ],
      initialDelayInMs: null,
      chunkDelayInMs: null,
    }),
  }),
});

let begun = 0;
const checkTimes: number[] = [];
const middleware = verifyingMiddleware({
  verifier: createVerifier(),
  onUngrounded: 'observe',
  context() {
    begun++;
    return context;
  },
  onVerdict: ({ milliseconds }) => void checkTimes.push(milliseconds!),
});
const observed = wrapLanguageModel({ model: bare, middleware });

const ways: Record<string, (model: LanguageModel) => Promise<unknown>> = {
  generateText: (model) => generateText({ model, prompt }),
  async streamText(model) {
    for await (const _ of streamText({ model, prompt }).textStream);
  },
};

const rows = [];
for (const [name, call] of Object.entries(ways)) {
  const times = { bare: [] as number[], observed: [] as number[] };
  let early = 0;
  for (let round = -WARM_UP; round < CALLS; round++) {
    // Each goes first in turn, since the call after a check may find the caches cold.
    for (const kind of round % 2 ? (['bare', 'observed'] as const) : (['observed', 'bare'] as const)) {
      const [start, before] = [performance.now(), begun];
      await call(kind === 'bare' ? bare : observed);
      if (round >= 0) times[kind].push(performance.now() - start);
      early += begun - before;
      await middleware.flush();
    }
  }
  const added = times.observed.map((time, round) => time - times.bare[round]!);
  rows.push({
    Call: name,
    'Bare, median': quantile(times.bare, 0.5),
    'Observed, median': quantile(times.observed, 0.5),
    'Added, median': quantile(added, 0.5),
    'Added, 95th percentile': quantile(added, 0.95),
    'The check afterwards, median': quantile(checkTimes.splice(0).slice(WARM_UP), 0.5),
    'Checks begun before the answer': early,
  });
}
printTable(`Milliseconds a call, of ${CALLS} pairs, one call at a time`, rows);
console.log(await middleware.flush());
