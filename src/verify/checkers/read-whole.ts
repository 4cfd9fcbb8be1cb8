import { GroundwireError } from '../../core/errors.ts';
import type { Inquiry } from '../finding.ts';

const LEAST_BYTES = 100;

/** A pair that the model had to cut is read again with less evidence, so that no part of a claim goes unread. */
export async function readWhole<Result extends { readonly truncated?: boolean }>(
  model: string,
  inquiries: readonly Inquiry[],
  bytes: number,
  read: (inquiries: readonly Inquiry[], bytes: number) => Promise<Result[]>,
): Promise<Result[]> {
  if (inquiries.length === 0) return [];
  const results = await read(inquiries, bytes);
  const cut = inquiries.filter((_, index) => results[index]!.truncated);
  if (cut.length > 0 && bytes < LEAST_BYTES) {
    const message = `A claim and its evidence don't fit in ${model}. Split the sentence "${cut[0]!.claim.assertion.slice(0, 40)}…".`;
    throw new GroundwireError('LIMIT_EXCEEDED', message);
  }
  const again = await readWhole(model, cut, bytes / 2, read);
  return results.map((first) => (first.truncated ? again.shift()! : first));
}
