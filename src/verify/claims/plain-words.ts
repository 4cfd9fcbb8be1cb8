import { tidy } from '../../text/markup.ts';
import { withTicksRead } from '../../text/ticks.ts';
import { type PassageNames, withoutMarkers } from '../citations/markers.ts';
import { withoutAttribution } from './asides.ts';

/** What a reader is told by a piece of Markdown or HTML, the descriptions of its images included. */
export function plainWords(markdown: string, names?: PassageNames): string {
  const shown = markdown
    .replace(/^\[\^?[\w-]{1,30}\]: /, '')
    .replace(/<img\b[^<>]*\balt=["']([^"'<>]*)["'][^<>]*>/gi, '$1');
  return withoutAttribution(tidy(withoutMarkers(withTicksRead(shown), names))).replace(
    /^step \d{1,2}(?: ?[:.–—-] ?|$)/i,
    '',
  );
}
