import { negates } from './words.ts';

const TICK = /([✅✔✓☑]|\[[xX]\](?= ))\uFE0F?|[❌✗✘✖🚫⛔]\uFE0F?/gu;

/** Ticks and crosses as "yes" and "no". Before a sentence a tick is only a bullet, as is a cross that its words repeat. */
export function withTicksRead(text: string): string {
  return text.replace(TICK, (_mark, tick: string | undefined, at: number) => {
    const [before, after] = [text.slice(Math.max(0, at - 12), at), text.slice(at + 2, at + 200)];
    if (/\p{L}/u.test(before) || !/\p{L}/u.test(after)) return tick ? 'yes' : 'no';
    return tick || negates(after) ? '' : 'Not:';
  });
}
