import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { GroundwireError, messageOf } from '../../core/errors.ts';
import type { Weights } from './weights.ts';

interface Entry {
  readonly dtype: string;
  readonly shape: readonly number[];
  readonly data_offsets: readonly [number, number];
}

const BYTES: ReadonlyMap<string, number> = new Map(Object.entries({ F32: 4, F16: 2, BF16: 2 }));
const MAX_HEADER_BYTES = 100_000_000;

/** Reads tensors, or single rows of them, as float32, without loading the file. */
export class Safetensors implements Weights {
  readonly #path: string;
  readonly #file: number;
  readonly #dataStart: number;
  readonly #dataBytes: number;
  readonly #entries = new Map<string, Entry>();

  constructor(path: string) {
    this.#path = path;
    try {
      this.#file = openSync(path, 'r');
    } catch (cause) {
      throw new GroundwireError('MODEL_UNAVAILABLE', `Can't open the weights: ${messageOf(cause)}`, { cause });
    }
    try {
      const headerBytes = Number(new BigUint64Array(this.#bytes(0, 8))[0]);
      if (headerBytes > MAX_HEADER_BYTES) throw new Error('it has no safetensors header; is it a Git LFS pointer?');
      const header = JSON.parse(new TextDecoder().decode(this.#bytes(8, headerBytes))) as Record<string, Entry>;
      for (const [name, entry] of Object.entries(header)) this.#entries.set(plainName(name), entry);
      this.#dataStart = 8 + headerBytes;
      this.#dataBytes = fstatSync(this.#file).size - this.#dataStart;
    } catch (cause) {
      this.close();
      throw this.#unreadable(messageOf(cause));
    }
  }

  has(name: string): boolean {
    return this.#entries.has(name);
  }

  shape(name: string): readonly number[] {
    return this.#entry(name).shape;
  }

  read(name: string): Float32Array {
    const { dtype, data_offsets: range } = this.#entry(name);
    return toFloat32(this.#bytes(this.#dataStart + range[0], range[1] - range[0]), dtype);
  }

  row(name: string, row: number): Float32Array {
    const { dtype, shape, data_offsets: range } = this.#entry(name);
    if (shape.length !== 2) throw this.#unreadable(`${name} is not a matrix`);
    if (row >= shape[0]!) throw this.#unreadable(`${name} has no row ${row}; is the tokenizer another model's?`);
    const size = shape[1]! * BYTES.get(dtype)!;
    return toFloat32(this.#bytes(this.#dataStart + range[0] + row * size, size), dtype);
  }

  close(): void {
    closeSync(this.#file);
  }

  #entry(name: string): Entry {
    const entry = this.#entries.get(name);
    if (!entry) throw this.#unreadable(`it has no tensor ${name}`);
    const bytes = BYTES.get(entry.dtype);
    if (!bytes) throw this.#unreadable(`${name} is ${JSON.stringify(entry.dtype)}, not float32, float16 or bfloat16`);
    if (![entry.shape, entry.data_offsets].every(areCounts))
      throw this.#unreadable(`${name} has no valid shape or place`);
    const [start, end] = entry.data_offsets;
    const size = entry.shape.reduce((product, n) => product * n, bytes);
    if (!(end - start === size && end <= this.#dataBytes)) throw this.#unreadable(`${name} is cut short`);
    return entry;
  }

  #bytes(position: number, length: number): ArrayBuffer {
    const bytes = new Uint8Array(length);
    if (readSync(this.#file, bytes, 0, length, position) < length) throw new Error('it is cut short');
    return bytes.buffer;
  }

  #unreadable(reason: string): GroundwireError {
    return new GroundwireError('MODEL_UNSUPPORTED', `Can't use ${this.#path}: ${reason}`);
  }
}

function areCounts(list: unknown): boolean {
  return Array.isArray(list) && list.every((value) => Number.isSafeInteger(value) && value >= 0);
}

/** Checkpoints with a head prefix the encoder's tensors, and the oldest ones keep TensorFlow's names. */
function plainName(name: string): string {
  return name
    .replace(/^(bert|roberta|deberta)\./, '')
    .replace(/\.gamma$/, '.weight')
    .replace(/\.beta$/, '.bias');
}

let halves: Float32Array | undefined;

function toFloat32(buffer: ArrayBuffer, dtype: string): Float32Array {
  if (dtype === 'F32') return new Float32Array(buffer);
  const source = new Uint16Array(buffer);
  const values = new Float32Array(source.length);
  if (dtype === 'BF16') {
    const bits = new Uint32Array(values.buffer);
    for (let i = 0; i < source.length; i++) bits[i] = source[i]! << 16;
    return values;
  }
  halves ??= Float32Array.from({ length: 65_536 }, (_, bits) => decodeHalf(bits));
  for (let i = 0; i < source.length; i++) values[i] = halves[source[i]!]!;
  return values;
}

/** IEEE 754 binary16: a sign bit, five of exponent and ten of fraction. */
function decodeHalf(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 1024;
  if (exponent === 0x1f) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}
