import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GroundwireError } from '../src/core/errors.ts';
import { readAnswers, readQuestions } from '../src/documents/rows/rows.ts';
import { Safetensors } from '../src/models/weights/safetensors.ts';
import { quantitiesOf } from '../src/text/quantities.ts';
import { splitClaims } from '../src/verify/claims/split-claims.ts';
import { readSources } from '../src/verify/evidence/sources.ts';
import { folderWith } from './support/command.ts';
import { JSON_PIECES, PARSERS, run, stretch } from './support/parsers.ts';

/** For a longer search: FUZZ_RUNS=20000 npx vitest run test/fuzz.test.ts */
const SEEDED = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 400) };

/** Now and then a piece comes many times over, to pass the lengths at which a parser changes its ways. */
function textOf({ pieces, openings = [] }) {
  const times = fc.oneof({ weight: 12, arbitrary: fc.constant(1) }, fc.integer({ min: 2, max: 120 }));
  const piece = fc.tuple(fc.constantFrom(...pieces), times).map(([text, count]) => text.repeat(count));
  return fc
    .tuple(fc.constantFrom('', ...openings), fc.array(piece, { maxLength: 24, size: 'max' }))
    .map(([opening, parts]) => opening + parts.join(''));
}

test.each(Object.keys(PARSERS))('%s: no input crashes it', async (name) => {
  const survives = async (text) => {
    await expect(run(PARSERS[name], text)).resolves.toBeUndefined();
  };
  await fc.assert(fc.asyncProperty(textOf(PARSERS[name]), survives), SEEDED);
});

test.each(['«["]",»1«]»', '[«[/*]*/»1«]»]', '«[{"a":"}]","b":»1«}]»'])(
  'a context that hides its depth is read as text: %s',
  (shape) => {
    const [first] = readSources([stretch(shape, 200_000)]).statements;
    expect(first.structured).toBe(false);
  },
);

test.each([
  ['context', 'a«,b»\n«c »«,d»'],
  ['context', '{"«a »":[«1,»1]}'],
  ['context', '{"«a »":{«"b":1,»"c":1}}'],
  ['context', '{"«a »":[«{"b":1},»1]}'],
  ['answer', '|«a »|\n|-|\n«|b|\n»'],
])("a long name doesn't make what is read from the %s outgrow it: %j", (kind, shape) => {
  const sizeAt = (length) => {
    const text = stretch(shape, length);
    const parts = kind === 'answer' ? splitClaims(text, '') : readSources([text]).statements;
    return parts.map((part) => part.statement ?? part.text).join('').length;
  };
  expect(sizeAt(2000) / sizeAt(1000)).toBeLessThan(2.2);
});

test('quantities are in order, apart and finite', () => {
  const holds = fc.property(textOf(PARSERS.quantities), (text) => {
    let previous = 0;
    for (const { start, end, value, month, minutes } of quantitiesOf(text)) {
      expect(previous <= start && start < end && end <= text.length).toBe(true);
      expect(Number.isFinite(value ?? month ?? minutes)).toBe(true);
      previous = end;
    }
  });
  fc.assert(holds, SEEDED);
});

test('a file of rows gives rows, or an error that is not a crash in disguise', async () => {
  const folder = folderWith();
  const pieces = [...PARSERS['CSV rows'].pieces, ...JSON_PIECES, 'answer', 'context', 'relevant', 'label'];
  const openings = [
    'answer,context,label\n',
    'text,relevant\n',
    '{"answer":"a","context":',
    '[{"text":"a","relevant":',
  ];
  const isCrash = (error) =>
    error instanceof TypeError || error instanceof RangeError || (error && isCrash(error.cause));
  const names = fc.constantFrom('a.csv', 'a.jsonl', 'a.txt');
  const holds = fc.asyncProperty(textOf({ pieces, openings }), names, async (text, name) => {
    writeFileSync(join(folder, name), text);
    for (const read of [readAnswers, readQuestions]) {
      for (const { error, value } of await read(join(folder, name), { labels: true }).catch((error) => [{ error }])) {
        expect(error instanceof GroundwireError || typeof value === 'object').toBe(true);
        expect(isCrash(error)).toBeFalsy();
      }
    }
  });
  await fc.assert(holds, { ...SEEDED, numRuns: SEEDED.numRuns / 2 });
});

test('a safetensors file gives tensors of the shape that it states, or is refused', () => {
  const path = join(folderWith(), 'model.safetensors');
  const odd = fc.constantFrom(-1, -2, 0.5, 1e30, '2', null, [2], {});
  const numbers = fc.array(fc.oneof({ weight: 3, arbitrary: fc.constantFrom(0, 1, 2, 4, 8, 16) }, odd), {
    maxLength: 3,
  });
  const dtype = fc.constantFrom('F32', 'F16', 'BF16', 'I8', 'constructor', ['F32'], null);
  // Offsets that agree with the shape get past the first check.
  const agreeing = fc.tuple(numbers, fc.constantFrom(0, 0.5, 2, '0')).map(([shape, start]) => ({
    dtype: 'F32',
    shape,
    data_offsets: [start, Number(start) + shape.reduce((product, size) => product * size, 4)],
  }));
  const entry = fc.oneof(agreeing, fc.record({ dtype, shape: numbers, data_offsets: numbers }), fc.jsonValue());
  const header = fc.oneof({ weight: 8, arbitrary: fc.record({ table: entry }) }, fc.jsonValue());
  const unlessRefused = (use) => {
    try {
      use();
    } catch (error) {
      if (!(error instanceof GroundwireError)) throw error;
    }
  };
  const holds = fc.property(header, fc.constantFrom(0, 0, 0, -3, 9, 2 ** 26), fc.nat(2), (json, lie, row) => {
    const text = Buffer.from(JSON.stringify(json));
    const length = BigUint64Array.of(BigInt(Math.max(0, text.length + lie)));
    writeFileSync(path, Buffer.concat([Buffer.from(length.buffer), text, Buffer.alloc(64)]));
    unlessRefused(() => {
      const file = new Safetensors(path);
      unlessRefused(() => expect(file.shape('table').every((size) => Number.isInteger(size) && size >= 0)).toBe(true));
      unlessRefused(() => expect(file.read('table')).toHaveLength(file.shape('table').reduce((a, b) => a * b, 1)));
      unlessRefused(() => expect(file.row('table', row)).toHaveLength(file.shape('table')[1]));
      file.close();
    });
  });
  fc.assert(holds, SEEDED);
});
