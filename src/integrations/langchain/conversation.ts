import { type BaseMessage, type BaseMessageLike, coerceMessageLikeToMessage } from '@langchain/core/messages';
import type { Message } from '../../core/models.ts';
import { demand } from '../../core/validate.ts';
import type { Turn } from '../searching.ts';

export type QuestionInput = {
  readonly question: string;
  /** The earlier messages, oldest first. They serve to understand the question, and never as evidence. */
  readonly messages?: readonly BaseMessageLike[];
};

export function turnOf(input: string | QuestionInput): Turn {
  const { question, messages = [] } = typeof input === 'string' ? { question: input } : (input ?? {});
  demand(typeof question === 'string', '`question`', 'a string', question, 'INVALID_INPUT');
  demand(Array.isArray(messages), '`messages`', 'a list', messages, 'INVALID_INPUT');
  return { question, messages: messages.map(coerceMessageLikeToMessage).flatMap(spokenIn) };
}

/** Nothing, for a message of the system or a tool. */
export function spokenIn(message: BaseMessage): Message[] {
  // Version 0.3 has no `type`.
  const type = message.getType();
  if (type !== 'human' && type !== 'ai') return [];
  return [{ role: type === 'human' ? 'user' : 'assistant', content: message.text }];
}
