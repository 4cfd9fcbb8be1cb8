import { defused, marked } from '../../text/marks.ts';

type Answered = Readonly<Record<'question' | 'answer' | 'context', string>>;

/** To be answered in one token. */
export function supportPrompt({ question, answer, context }: Answered): string {
  const asked = question ? `Question: ${defused(question)}\n` : '';
  return `${marked('passage', context)}\n\n${asked}${marked('claim', answer)}\n\nIs this claim supported by the passage? Answer yes or no.`;
}

/** What an answer would follow, for a server that scores given text. */
export function continuationPrompt({ question, context }: Answered): string {
  return `${marked('passage', context)}\n\nQuestion: ${defused(question)}\nAnswer:`;
}
