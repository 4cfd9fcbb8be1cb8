import { backs } from '../../text/quantities.ts';
import type { Analysis } from './sources.ts';

/** A model can't convert, so "1,500 metres" is put to it as the evidence's "1.5 km" once the values agree. */
export function inSourcesNotation(claim: Analysis, evidence: readonly Analysis[]): string {
  const digits = (text: string): string => text.replace(/[:.]00?\b|\D/g, '');
  return claim.quantities.reduceRight((text, claimed) => {
    const own = claim.text.slice(claimed.start, claimed.end);
    const spellings = evidence.flatMap((source) =>
      source.quantities
        .filter((stated) => stated.kind === claimed.kind && backs(stated, claimed) && backs(claimed, stated))
        .map(({ start, end }) => source.text.slice(start, end)),
    );
    const differs =
      digits(own) !== '' &&
      spellings.length > 0 &&
      spellings.every((spelling) => ![digits(own), ''].includes(digits(spelling)));
    return differs ? text.slice(0, claimed.start) + spellings[0] + text.slice(claimed.end) : text;
  }, claim.text);
}
