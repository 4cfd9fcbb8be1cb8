import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Safetensors } from './safetensors.ts';

const folder = mkdtempSync(join(tmpdir(), 'groundwire-'));
afterAll(() => rmSync(folder, { recursive: true }));

function fileOf(bytes) {
  writeFileSync(join(folder, 'model.safetensors'), bytes);
  return new Safetensors(join(folder, 'model.safetensors'));
}

function encode(dtype, values) {
  const header = Buffer.from(
    JSON.stringify({ 'bert.table.gamma': { dtype, shape: [2, 2], data_offsets: [0, values.byteLength] } }),
  );
  return Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
    header,
    Buffer.from(values.buffer),
  ]);
}

const EXPECTED = [1, -2, 0.5, 2 ** -24];

test.each([
  ['F32', Float32Array.from(EXPECTED)],
  ['F16', Uint16Array.of(0x3c00, 0xc000, 0x3800, 0x0001)],
  ['BF16', Uint16Array.of(0x3f80, 0xc000, 0x3f00, 0x3380)],
])('reads %s, whole and by row', (dtype, values) => {
  const file = fileOf(encode(dtype, values));
  expect([...file.read('table.weight')]).toEqual(EXPECTED);
  expect([...file.row('table.weight', 1)]).toEqual(EXPECTED.slice(2));
  file.close();
});

test('names what is wrong with a file', () => {
  expect(() => fileOf('version https://git-lfs.example/spec/v1')).toThrow(/LFS/);
  expect(() => fileOf(encode('F32', new Float32Array(4)).subarray(0, -1)).read('table.weight')).toThrow(/cut short/);
  expect(() => fileOf(encode('I8', new Int8Array(4))).read('table.weight')).toThrow(/I8/);
});
