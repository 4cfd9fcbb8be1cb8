import { describe, expect, test } from 'vitest';
import { randomIndex, seededRandom } from '../math/random.ts';
import { findBoilerplate } from './find-boilerplate.ts';
import { createBoilerplateRemover } from './remove-boilerplate.ts';

const NOTICE =
  'Internal use only. Do not forward. This page belongs to Example Holdings and may not be copied without written consent';
const random = seededRandom(1);
const word = (): string => randomIndex(random, 36 ** 5).toString(36);
const sentence = (): string => `${random() < 0.3 ? 'The' : `A${word()}`} ${Array.from({ length: 9 }, word).join(' ')}.`;

function corpus(count: number, change: (before: string, after: string) => string, size = 200): string[] {
  return Array.from({ length: size }, (_, row) =>
    row < count ? change(sentence(), sentence()) : `${sentence()} ${sentence()}`,
  );
}

describe('findBoilerplate', () => {
  test.each<[string, (before: string, after: string) => string]>([
    ['before the text', (a, b) => `${NOTICE} ${a} ${b}`],
    ['after the text', (a, b) => `${a} ${b} ${NOTICE}`],
    ['inside a sentence', (a, b) => `${a.slice(0, -1)} ${NOTICE} ${b}`],
    ['in a paragraph of its own', (a, b) => `${a}\r\n\r\n${NOTICE}\r\n\r\n${b}`],
    ['wrapped over lines', (a, b) => `${a} ${NOTICE.replaceAll(' ', () => (random() < 0.2 ? '\n' : ' '))} ${b}`],
  ])('finds a notice %s', (_, place) => {
    expect(findBoilerplate(corpus(20, place).values())).toEqual([{ text: NOTICE, documents: 20 }]);
  });

  test('is not misled by a word that often follows the notice', () => {
    const texts = corpus(200, (a, b) => `${NOTICE} ${a} ${b}`);
    expect(findBoilerplate(texts)).toEqual([{ text: NOTICE, documents: 200 }]);
  });

  test.each([
    'Home | Products | Pricing | Careers | Contact us',
    '本页面仅供公司内部使用，未经书面许可不得复制或转发给任何第三方。',
  ])('finds the line %s', (line) => {
    expect(findBoilerplate(corpus(30, (a) => `${line}\n${a}`))).toEqual([{ text: line, documents: 30 }]);
  });

  test.each<[string, (before: string, after: string) => string]>([
    ['headings', (a) => `## ${NOTICE}\n${a}\n\n${NOTICE}\n===`],
    ['code', (a) => `${a}\n\`\`\`\n\n${NOTICE}\n\`\`\`\n\n    ${NOTICE}`],
    ['tables', (a) => `${a}\n| ${NOTICE} |\n\nName | ${NOTICE}\n--- | ---\nx | ${NOTICE}`],
    ['short sentences', (a, b) => `${a} See the table below. ${b}`],
    ['common phrases', (a) => `For more information about this feature, see ${a}`],
    ['identical documents', () => NOTICE],
  ])('leaves %s alone', (_, place) => {
    expect(findBoilerplate(corpus(100, place))).toEqual([]);
  });

  test('a handful of documents is too few, unless it is the whole corpus', () => {
    expect(findBoilerplate(corpus(5, (a) => `${a} ${NOTICE}`, 50))).toEqual([]);
    expect(findBoilerplate(corpus(5, (a) => `${a} ${NOTICE}`, 5))).toHaveLength(1);
  });
});

describe('createBoilerplateRemover', () => {
  const remove = createBoilerplateRemover([{ text: `${NOTICE}.` }]);

  test.each([
    [`who signs leave requests ${NOTICE}`, 'who signs leave requests'],
    [`${NOTICE.toUpperCase().replaceAll(' ', ' \n')} who signs?`, 'who signs?'],
    [`Who signs?${NOTICE}.`, 'Who signs?'],
    [`One. ${NOTICE}. Two. (${NOTICE}.) Three.`, 'One. Two. Three.'],
    [`One.\n\n${NOTICE}.\n\nTwo.`, 'One.\n\nTwo.'],
    [`${NOTICE.slice(35)}. The passage began in the notice.`, 'The passage began in the notice.'],
    [NOTICE, ''],
  ])('cleans %j', (text, expected) => {
    expect(remove(text)).toBe(expected);
  });

  test.each([' What may not be copied without written consent?\n', `Example:\n\`\`\`\n${NOTICE}\n\`\`\``])(
    'leaves %j as it is',
    (text) => {
      expect(remove(text)).toBe(text);
    },
  );
});
