import type { Verifier } from '../../pipeline/verifying/verifier.ts';
import { summarise } from '../../verify/result.ts';

/** One short clause, with no figure in it, that announces a search. */
const NARRATION =
  /^(?:(?:sure|ok|okay|first|now)[,!]? )?(?:let me|I['’]ll|I will|I['’]m going to|I need to) (?:\w+ )?(?:look|search|check|find out)\b[a-z'’ -]{0,80}[.:!…]*$/i;

/** Models say "Let me look that up" before they call a tool. That is no claim, and no source could back it. */
export function ignoringNarration(verifier: Pick<Verifier, 'verify'>): Pick<Verifier, 'verify'> {
  return {
    async verify(input, call) {
      const verification = await verifier.verify(input, call);
      const claims = verification.claims.filter(({ text }) => !NARRATION.test(text));
      return claims.length === verification.claims.length ? verification : { ...verification, ...summarise(claims) };
    },
  };
}
