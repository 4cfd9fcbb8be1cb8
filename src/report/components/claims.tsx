import type { JSX } from 'preact';
import { describeMiscitation } from '../../verify/citations/describe.ts';
import type { VerifyInput } from '../../verify/input.ts';
import type { ClaimResult, Verification } from '../../verify/result.ts';
import { decimal } from './figures.tsx';
import { Badge, SIGNS, type Tone } from './layout.tsx';
import { MarkedText } from './marked-text.tsx';

/** A passage of the context that an answer was checked against. */
export interface Source {
  readonly name: string;
  readonly text: string;
}

export function sourcesOf(context: VerifyInput['context']): Source[] {
  return [context].flat().map((passage, index) => {
    const { id, title, text }: Exclude<typeof passage, string> =
      typeof passage === 'string' ? { text: passage } : passage;
    return { name: id ?? title ?? `Passage ${index + 1}`, text };
  });
}

const VERDICTS: Record<(ClaimResult | Verification)['verdict'], [Tone, string]> = {
  supported: ['good', 'Supported'],
  unsupported: ['doubt', 'Unsupported'],
  contradicted: ['bad', 'Contradicted'],
  grounded: ['good', 'Grounded'],
  ungrounded: ['bad', 'Ungrounded'],
  'no-claims': ['plain', 'No claims'],
};

export function Verdict({ of: { verdict } }: { of: ClaimResult | Verification }): JSX.Element {
  const [tone, name] = VERDICTS[verdict];
  return <Badge tone={tone}>{name}</Badge>;
}

interface AnswerProps {
  readonly answer: string;
  readonly claims: readonly ClaimResult[];
  /** Makes the claims into buttons. */
  readonly choice?: { readonly chosen: ClaimResult | undefined; choose(claim: ClaimResult): void };
}

/** An answer with each claim marked by its verdict. */
export function MarkedAnswer({ answer, claims, choice }: AnswerProps): JSX.Element {
  const wrap = (piece: string, claim: ClaimResult): JSX.Element => {
    const [tone, name] = VERDICTS[claim.verdict];
    // A real button can't wrap from line to line with the text around it.
    const asButton: JSX.HTMLAttributes<HTMLSpanElement> | undefined = choice && {
      role: 'button',
      tabIndex: 0,
      'aria-pressed': claim === choice.chosen,
      'aria-label': `${name}: ${piece}`,
      onClick: () => choice.choose(claim),
      onKeyDown(event) {
        if (event.key !== 'Enter' && event.key !== ' ') return;
        event.preventDefault();
        choice.choose(claim);
      },
    };
    return (
      <span class={`claim ${tone}`} data-sign={SIGNS[tone]} {...asButton}>
        {piece === claim.text ? <WordsAtFault claim={claim} /> : piece}
      </span>
    );
  };
  return (
    <div class="answer" dir="auto">
      <MarkedText text={answer} spans={claims} wrap={wrap} />
    </div>
  );
}

/** The markers that miscite, and of `spans` those that single words out: the claim as a whole is already marked. */
function WordsAtFault({ claim }: { claim: ClaimResult }): JSX.Element {
  const atFault = [...claim.offending, ...(claim.miscitations ?? [])];
  const spans = atFault.map(({ start, end }) => ({ start: start - claim.start, end: end - claim.start }));
  return <MarkedText text={claim.text} spans={spans} wrap={(words) => <strong class="offending">{words}</strong>} />;
}

const LONGEST_QUOTE = 600;

/** A claim and its verdict, with its best evidence beside it. */
export function ClaimBesideEvidence(props: { claim: ClaimResult; sources: readonly Source[] }): JSX.Element {
  const { claim, sources } = props;
  const [best] = claim.evidence;
  const source = best && sources[best.passage];
  const quote = source?.text.slice(best?.start, best?.end) ?? '';
  return (
    <div class={`pair ${VERDICTS[claim.verdict][0]}`}>
      <div>
        <p class="meta">
          <Verdict of={claim} /> risk {decimal(claim.risk)}
        </p>
        <div dir="auto">
          <WordsAtFault claim={claim} />
        </div>
        {(claim.verdict !== 'supported' || claim.disputedBy) && <p class="muted">{claim.reason}</p>}
        {claim.miscitations?.map((miscitation) => (
          <p key={miscitation.start} class="muted">
            <Badge tone="doubt">Miscited</Badge> {describeMiscitation(claim, miscitation)}
          </p>
        ))}
      </div>
      <div>
        <p class="meta">
          {source ? (claim.verdict === 'unsupported' ? 'Nearest, in ' : 'Evidence, in ') : 'No evidence was found.'}
          {source && <bdi class="name">{source.name}</bdi>}
        </p>
        {source && (
          <blockquote dir="auto">
            <MarkedText text={quote.length > LONGEST_QUOTE ? `${quote.slice(0, LONGEST_QUOTE)}…` : quote} spans={[]} />
          </blockquote>
        )}
      </div>
    </div>
  );
}
