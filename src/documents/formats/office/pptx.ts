import type { Document } from '../../../core/document.ts';
import type { Limits } from '../../../core/limits.ts';
import { unreadable } from '../../problems.ts';
import { hasOnlyPictures, heading } from '../inline.ts';
import { joinSections } from '../sections.ts';
import { type Part, readPackage } from './package.ts';
import { shapesIn } from './shapes.ts';
import { child, children, isTrue } from './xml.ts';

/** What every slide repeats: its number, the date, the header and the footer. */
const REPEATED = ['sldNum', 'dt', 'hdr', 'ftr'];

/** The slides in order. A hidden one is left out and keeps its number, as it does in PowerPoint. */
export function readPptx(bytes: Buffer, limits?: Partial<Limits>): Omit<Document, 'id'> {
  return readPackage(bytes, 'PPTX', limits, (main) => {
    const presentation = main.parse();
    if (presentation.name !== 'presentation') throw new Error('it has no presentation');
    const slides = children(child(presentation, 'sldIdLst'), 'sldId').map(({ attributes }, index) => {
      const part = main.related(attributes.id);
      if (!part) throw new Error(`slide ${index + 1} is missing`);
      return readSlide(part);
    });
    if (hasOnlyPictures(slides.map(({ title, body }) => title + body).join(''))) {
      throw unreadable('the slides have images but no text; run OCR on them');
    }
    return joinSections(
      slides.map(({ title, body }, index) => ({
        // Without a heading of its own, a slide would come under the title of the one before.
        text: (title || body) && `${heading(1, title || `Slide ${index + 1}`)}\n\n${body}`.trim(),
        location: { slide: index + 1 },
      })),
    );
  });
}

function readSlide(part: Part): { title: string; body: string } {
  const slide = part.parse();
  if (!isTrue(slide.attributes.show ?? '1')) return { title: '', body: '' };
  const shapes = shapesIn(slide, part).filter(({ text, role = '' }) => text && !REPEATED.includes(role));
  const title = shapes.find(({ role }) => role === 'title' || role === 'ctrTitle');
  const notesPart = part.related('notesSlide');
  const notes = (notesPart ? shapesIn(notesPart.parse(), notesPart) : []).filter(
    ({ text, role = '' }) => text && !REPEATED.includes(role),
  );
  const texts = [
    ...shapes.filter((shape) => shape !== title).map(({ text }) => text),
    ...notes.map(({ text }, index) => (index === 0 ? `Notes: ${text}` : text)),
  ];
  return { title: title?.text ?? '', body: texts.join('\n\n') };
}
