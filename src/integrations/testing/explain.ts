import type { VerifyInput } from '../../verify/input.ts';
import type { ClaimResult, Verification } from '../../verify/result.ts';

/** The message of a failed test. When the matcher passed, it is `.not` that failed. */
export function explain({ verdict, claims, warnings }: Verification, input: VerifyInput, pass: boolean): string {
  const expected = `Expected the answer ${pass ? 'not ' : ''}to be grounded in the context, but`;
  if (verdict === 'no-claims') {
    const advice = pass ? '' : '\n\nTo accept that, pass { allowNoClaims: true }.';
    return `${expected} it makes no claims: "${oneLine(input.answer)}"${advice}`;
  }
  const shown = pass ? claims : claims.filter((claim) => claim.verdict !== 'supported');
  const finding = pass
    ? 'the context backs every claim'
    : `the context doesn't back ${shown.length} of ${claims.length}`;
  return [
    `${expected} ${finding}${pass ? '' : claims.length === 1 ? ' claim' : ' claims'}:`,
    ...shown.map((claim) => explainClaim(claim, input.context)),
    ...warnings,
  ].join('\n\n');
}

function explainClaim(claim: ClaimResult, context: VerifyInput['context']): string {
  const lines = [`  "${oneLine(claim.text)}"`, `    ${claim.verdict}: ${oneLine(claim.reason)}`];
  const [nearest] = claim.evidence;
  if (nearest) {
    const passage = [context].flat()[nearest.passage]!;
    const text = (typeof passage === 'string' ? passage : passage.text).slice(nearest.start, nearest.end);
    lines.push(`    nearest evidence${nearest.id ? `, in ${oneLine(nearest.id)}` : ''}: "${oneLine(text)}"`);
  }
  return lines.join('\n');
}

const WIDTH = 400;

/** Without control characters, which would act on the terminal. */
function oneLine(text: string): string {
  const line = text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();
  return line.length > WIDTH ? `${line.slice(0, WIDTH)}…` : line;
}
