import type { JSX } from 'preact';
import type { AskResult } from '../../pipeline/ask.ts';
import { Badge, type Tone } from './layout.tsx';

const STATUSES: Record<AskResult['status'], [Tone, name: string, explanation?: string]> = {
  answered: ['good', 'Answered'],
  flagged: ['bad', 'Flagged', "The evidence doesn't back all of this answer."],
  redacted: ['doubt', 'Redacted', "Claims that the evidence doesn't back were taken out."],
  withheld: ['bad', 'Withheld', "An answer was written, but the evidence doesn't back it."],
  declined: ['plain', 'Declined', 'Passages passed the gate, but no answer was found in them.'],
  'no-evidence': ['plain', 'Refused'],
  'small-talk': ['plain', 'Small talk', 'This asks nothing of the documents, so it gets a stock reply.'],
  unverified: [
    'doubt',
    'Not checked',
    'This is the prompt that an LLM would be given, or an answer that is only observed.',
  ],
};

export function Status({ of: { status } }: { of: AskResult }): JSX.Element {
  const [tone, name] = STATUSES[status];
  return <Badge tone={tone}>{name}</Badge>;
}

export function StatusExplanation({ of: { status } }: { of: AskResult }): JSX.Element | null {
  const explanation = STATUSES[status][2];
  return explanation ? <p class="muted">{explanation}</p> : null;
}
