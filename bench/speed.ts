// groundwire beside its peers, on the same inputs and cores. Run it on a quiet machine, after `npm run build`.
// Name sections to run only those: verify, embed, precision, arithmetic, scaling, mcd, search.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { embedderForIndex } from '../src/collection/collection.ts';
import { collectionOf } from '../src/collection/open-index.ts';
import { plainTopK } from '../src/collection/search/search.ts';
import { quantile, sum } from '../src/math/statistics.ts';
import { createEmbedder } from '../src/models/embedder.ts';
import { createEntailer } from '../src/models/entailer.ts';
import { createVerifier } from '../src/pipeline/create-verifier.ts';
import { splitClaims } from '../src/verify/claims/split-claims.ts';
import type { VerifyInput } from '../src/verify/input.ts';
import { bareProductRate, entailerRate } from './support/arithmetic.ts';
import { cachedEmbedder } from './support/cached-models.ts';
import { type GroundingRow, sampledRows } from './support/grounding.ts';
import { peerScript, peersPython, withTransformersJs } from './support/peers.ts';
import { answerable, corpusRows, indexOf, models, ratesOf, some } from './support/retrieval.ts';
import { timed } from './support/store-data.ts';
import { printTable } from './support/table.ts';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'groundwire-bench-'));

function saved(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

function run([program, ...args]: readonly string[], env = {}): { output: string; seconds: number } {
  const started = performance.now();
  const output = execFileSync(program!, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    env: { ...process.env, PYTHONDONTWRITEBYTECODE: '', ...env },
  });
  return { output, seconds: (performance.now() - started) / 1000 };
}

function compareVerifiers(title: string, rows: readonly GroundingRow[], runs: number, env = {}): void {
  const file = saved('answers.jsonl', rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  const ours = [process.execPath, here('../dist/cli.js'), 'verify', file, '--json'];
  const commands = {
    'cgs-rag 0.2.2, lite': [peersPython(), peerScript('cgs_rag_verify.py'), file],
    '--method cgs --mode lite': [...ours, '--method', 'cgs', '--mode', 'lite'],
    '--method claims': ours,
    '--method lexical': [...ours, '--method', 'lexical'],
  };
  const times = Object.entries(commands).map(([program, command]) => {
    const all = Array.from({ length: runs }, () => run(command, env).seconds);
    return { program, seconds: quantile(all, 0.5) };
  });
  printTable(
    title,
    times.map((time) => ({ ...time, "times cgs-rag's speed": times[0]!.seconds / time.seconds })),
  );
}

/** The texts that an index would embed for a sample of aws-docs. */
async function awsPassages(count: number): Promise<string[]> {
  const seen: string[] = [];
  const embed = async (texts: readonly string[]): Promise<Float32Array[]> => {
    seen.push(...texts);
    return texts.map(() => Float32Array.of(1));
  };
  await (await indexOf(some(corpusRows('aws-docs'), 300), { embedder: { id: 'recorder', embed } })).close();
  return some(seen, count);
}

const sections: Record<string, () => Promise<void> | void> = {
  verify() {
    const rows = [...sampledRows('ragtruth').slice(0, 40), ...sampledRows('halueval-qa').slice(0, 60)];
    // After this first run has cached its models, the peer is spared its checks for newer ones.
    compareVerifiers('Warming up', rows.slice(-1), 1);
    const offline = { HF_HUB_OFFLINE: '1' };
    compareVerifiers('One verdict from a cold process, median of 5', rows.slice(-1), 5, offline);
    compareVerifiers('100 answers (40 of ragtruth, 60 of halueval-qa), whole process', rows, 1, offline);
  },

  async embed() {
    const texts = await awsPassages(2000);
    const file = saved('passages.json', JSON.stringify(texts));
    const embedder = embedderForIndex();
    await embedder.embed(texts.slice(0, 8), { kind: 'passage' });
    const seconds = {
      groundwire: (await timed(() => embedder.embed(texts, { kind: 'passage' }))).seconds,
      'sigma-rag 0.1.0': Number(run([peersPython(), peerScript('sigma_rag_embed.py'), file]).output),
      'transformers.js': Number(run([process.execPath, withTransformersJs('transformers-embed.mjs'), file]).output),
    };
    printTable(
      `Embedding ${texts.length} passages of aws-docs, once the model is loaded`,
      Object.entries(seconds).map(([program, time]) => ({
        program,
        'passages a second': texts.length / time,
        "groundwire's speed, times this": time / seconds.groundwire,
      })),
    );
  },

  async precision() {
    const questions = some(answerable('squad2'), 3000);
    const rows = [];
    for (const embedder of [cachedEmbedder(createEmbedder()), models.embedder]) {
      await using index = await indexOf(corpusRows('squad2'), { embedder, reranker: false, gate: 'off' });
      await embedder.embed(
        questions.map(({ text }) => text),
        { kind: 'question' },
      );
      const nearest = await ratesOf(questions, ({ text }) => plainTopK(collectionOf(index), text, 5, {}));
      const hybrid = await ratesOf(questions, ({ text }) => index.search(text));
      rows.push({ embedder: embedder.id, 'vectors alone': nearest.hitAt5, 'with keywords': hybrid.hitAt5 });
    }
    printTable(`Hit@5 on squad2 without reranking, ${questions.length} questions`, rows);
  },

  async arithmetic() {
    const [bare, entailer] = [await bareProductRate(), await entailerRate()];
    printTable('GFLOP/s in float32', [{ 'bare product': bare, entailer, share: entailer / bare }]);
  },

  async scaling() {
    const entailer = createEntailer();
    // A verifier remembers what it has read, so each answer gets a new one.
    const verify = (input: VerifyInput): Promise<unknown> => createVerifier({ entailer }).verify(input);
    const all = sampledRows('ragtruth');
    const cases = all.flatMap(({ question, answer, context }, place) => {
      const claims = splitClaims(answer, question).map(({ start, end }) => answer.slice(start, end));
      const others = all.slice(place + 1, place + 10).map((other) => other.context);
      return claims.length >= 10 ? { question, context, others, claims: claims.slice(0, 10) } : [];
    });
    const secondsOf = async (inputs: readonly VerifyInput[]): Promise<number> => {
      const times = [];
      for (const input of inputs) times.push((await timed(() => verify(input))).seconds);
      return sum(times);
    };
    const chosen = cases.slice(0, 4);
    await verify({ answer: 'It is warm.', context: 'It is hot.' });
    const whole = chosen.map(({ claims, ...rest }) => ({ ...rest, answer: claims.join('\n\n') }));
    const tenClaims = await secondsOf(whole);
    const oneClaim = await secondsOf(chosen.flatMap((one) => one.claims.map((answer) => ({ ...one, answer }))));
    const tenContexts = await secondsOf(whole.map((one) => ({ ...one, context: [one.context, ...one.others] })));
    printTable(`Growth of the default method's time, on ${chosen.length} ragtruth answers of ten claims`, [
      { 'ten times the context': tenContexts / tenClaims, 'ten times the claims': tenClaims / (oneClaim / 10) },
    ]);
  },

  mcd: () => console.log(run([process.execPath, '--import', 'tsx', here('guard-speed.ts'), 'mcd']).output),
  search: () => console.log(run([process.execPath, '--import', 'tsx', here('store.ts'), 'search']).output),
};

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections)) await sections[name]!();
} finally {
  rmSync(folder, { recursive: true, force: true });
}
