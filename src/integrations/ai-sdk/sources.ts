import type { Released } from '../checking.ts';
import type { Part } from './protocol.ts';

/** A `source` part for each document that a supported claim rests on. */
export function sourcesOf(answers: readonly Released[]): Part[] {
  const cited = new Map<string, { claim: string; evidence: string }[]>();
  for (const { context, result } of answers) {
    const passages = [context].flat().map((passage) => (typeof passage === 'string' ? { text: passage } : passage));
    for (const claim of result.verification?.claims.filter(({ verdict }) => verdict === 'supported') ?? []) {
      for (const { passage, start, end } of claim.evidence) {
        const { id = `Passage ${passage + 1}`, text } = passages[passage]!;
        cited.set(id, [...(cited.get(id) ?? []), { claim: claim.text, evidence: text.slice(start, end) }]);
      }
    }
  }
  return Array.from(cited, ([id, citations]) => ({
    type: 'source',
    id,
    title: id,
    ...(/^https?:\/\//.test(id) ? { sourceType: 'url', url: id } : { sourceType: 'document', mediaType: 'text/plain' }),
    providerMetadata: { groundwire: { citations } },
  }));
}
