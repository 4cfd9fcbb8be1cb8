// Looks for input on which a parser's time grows faster than its length. Name parsers to run only those.
// Each piece of a parser's syntax, and some pairs of them, is repeated to two lengths. Exits 1 when it finds any.
import { randomIndex, seededRandom } from '../src/math/random.ts';
import { PARSERS, type Parser, run, stretch } from '../test/support/parsers.ts';
import { printTable } from './support/table.ts';

const LENGTH = 20_000;
const STEP = 4;
/** 1 is linear and 2 quadratic. Caches and the garbage collector alone give up to about 1.3. */
const MAX_EXPONENT = 1.5;
/** Less can't be told from noise. */
const LEAST_MS = 3;
const SURE_MS = 1500;
const MAX_LENGTH = 1_000_000;
const PAIRS = Number(process.env.GROWTH_PAIRS ?? 20);

/** CPU time, which other work on the machine changes little. */
async function timeOf(parser: Parser, shape: string, length: number, tries = 1): Promise<number> {
  const text = stretch(shape, length);
  let least = Number.POSITIVE_INFINITY;
  for (let time = 0; time < tries && (time === 0 || least < 500); time++) {
    const before = process.cpuUsage();
    await run(parser, text);
    const { user, system } = process.cpuUsage(before);
    least = Math.min(least, (user + system) / 1000);
  }
  return least;
}

/** A suspect is tried at greater lengths until it is cleared, or takes too long for that to be noise. */
async function growthOf(parser: Parser, shape: string): Promise<{ exponent: number; ms: number; length: number }> {
  for (let length = LENGTH; ; length *= STEP) {
    const tries = length > LENGTH ? 2 : 1;
    const short = await timeOf(parser, shape, length / STEP, tries);
    const ms = await timeOf(parser, shape, length, tries);
    const exponent = ms < LEAST_MS ? 1 : Math.log(ms / short) / Math.log(STEP);
    if (exponent < MAX_EXPONENT - 0.15 || ms > SURE_MS || length > MAX_LENGTH) return { exponent, ms, length };
  }
}

/** The last letter makes a pattern fail as late as it can. */
function shapesOf({ pieces, openings = [], shapes = [] }: Parser): string[] {
  const random = seededRandom(1);
  const pick = (items = pieces): string => items[randomIndex(random, items.length)]!;
  const pairs = Array.from(
    { length: PAIRS },
    () => `${pick([...openings, ''])}«${pick()}${pick()}»${pick()}«${pick()}»x`,
  );
  return [
    ...shapes,
    ...['a', ...openings].flatMap((opening) => pieces.map((piece) => `${opening}«${piece}»x`)),
    ...pairs,
  ];
}

const summary = [];
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARSERS)) {
  const parser = PARSERS[name];
  if (!parser) throw new Error(`No parser is named "${name}". Choose from: ${Object.keys(PARSERS).join(', ')}.`);
  const shapes = shapesOf(parser);
  let [faults, slowest] = [0, 0];
  for (const shape of shapes) {
    const { exponent, ms, length } = await growthOf(parser, shape);
    slowest = Math.max(slowest, (1000 * ms) / length);
    if (exponent < MAX_EXPONENT) continue;
    faults++;
    console.log(
      `${name}: ${JSON.stringify(shape)} grows as n^${exponent.toFixed(1)}, ${ms.toFixed(0)} ms at ${length}`,
    );
    process.exitCode = 1;
  }
  summary.push({ parser: name, inputs: shapes.length, 'grow too fast': faults, 'slowest, µs a character': slowest });
}
printTable('Growth of CPU time', summary);
