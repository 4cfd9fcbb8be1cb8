/** A tag in backticks is being talked about. */
const TAG = /(?<!`)<(\/?)(?:think|thinking)>(?!`)/gi;

/**
 * The answer with line breaks for its `<think>` blocks, so that offsets stay. Some servers leave out the opening
 * tag. A block that never closes counts only at the start, so that a stray tag can't hide what follows it.
 */
export function withoutReasoning(answer: string): string {
  const parts: string[] = [];
  let done = 0;
  let opened: number | undefined;
  for (const { 0: tag, 1: closes, index } of answer.matchAll(TAG)) {
    if (!closes) opened ??= index;
    else if (opened !== undefined || done === 0) {
      parts.push(answer.slice(done, opened ?? 0), '\n'.repeat(index + tag.length - (opened ?? 0)));
      [done, opened] = [index + tag.length, undefined];
    }
  }
  const isUnfinished = opened !== undefined && answer.slice(0, opened).trim() === '';
  return isUnfinished ? '\n'.repeat(answer.length) : parts.join('') + answer.slice(done);
}
