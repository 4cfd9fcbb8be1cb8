import type { Document, Location } from '../../core/document.ts';

export interface Section {
  readonly text: string;
  /** Without one, the section goes on from the one before. */
  readonly location?: Location | undefined;
}

/** Joins pages, slides or rows into one text, with a landmark where each begins. */
export function joinSections(sections: Iterable<Section>): Required<Pick<Document, 'text' | 'landmarks'>> {
  const landmarks: (Location & { start: number })[] = [];
  const texts: string[] = [];
  let start = 0;
  for (const { text, location } of sections) {
    if (!text) continue;
    if (location) landmarks.push({ start, ...location });
    texts.push(text);
    start += text.length + 2;
  }
  return { text: texts.join('\n\n'), landmarks };
}
