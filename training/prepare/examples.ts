import { readdirSync, readFileSync } from 'node:fs';
import { sideOf } from '../../bench/support/held-out.ts';
import { type Random, sample } from '../../src/math/random.ts';

/** In code points, as the trainer's tokenizer and the public sets count. */
export type Range = readonly [start: number, end: number];

/** One line of the trainer's input. */
export interface Example {
  readonly source: string;
  readonly first: string;
  readonly second: string;
  /** Any of these is right. */
  readonly classes: readonly number[];
  /** What to mark in `second`, where that is known. */
  readonly spans?: readonly Range[];
}

/** One line of training/data: a few made-up passages, with sentences and questions about them. */
export interface Written {
  readonly id: string;
  readonly passages: readonly { readonly title: string; readonly text: string }[];
  readonly claims: readonly {
    readonly question: string;
    readonly text: string;
    readonly label: 'supported' | 'unsupported' | 'contradicted' | 'nothing';
    readonly spans?: readonly Range[];
  }[];
  /** `answeredBy` has indices of passages, and `cue` is in the answering sentence of the first of those. */
  readonly questions: readonly {
    readonly text: string;
    readonly answeredBy: readonly number[];
    readonly cue?: Range;
  }[];
}

/** The public scoring sets stand in for a scoring side, so that only a tenth is kept from training. */
export function writtenItems(side: 'training' | 'tuning'): Written[] {
  const folder = new URL('../data/', import.meta.url);
  return readdirSync(folder)
    .filter((file) => file.endsWith('.jsonl'))
    .flatMap((file) => readFileSync(new URL(file, folder), 'utf8').trimEnd().split('\n'))
    .map((line) => JSON.parse(line) as Written)
    .filter(({ id }) => (sideOf(id) === 'tuning') === (side === 'tuning'));
}

export function sliceOf(text: string, [start, end]: Range): string {
  return [...text].slice(start, end).join('');
}

export function unitsOf(text: string, codePoints: number): number {
  return sliceOf(text, [0, codePoints]).length;
}

export function rangeOf(text: string, start: number, end: number): Range {
  return [[...text.slice(0, start)].length, [...text.slice(0, end)].length];
}

/** Shuffles the runs but keeps each together: twins in one batch cancel all but their difference. */
export function print(runs: readonly (readonly Example[])[], random: Random): void {
  for (const example of sample(runs, runs.length, random).flat()) console.log(JSON.stringify(example));
}
