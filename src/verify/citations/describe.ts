import type { ClaimResult, Miscitation } from '../result.ts';

/** As the command and the reports put it. */
export function describeMiscitation(claim: ClaimResult, { start, end, reason, passage, id }: Miscitation): string {
  const marker = claim.text.slice(start - claim.start, end - claim.start);
  return `${marker} ${reason}${passage === null ? '' : ` It is backed by ${id ?? `passage ${passage + 1}`}.`}`;
}
