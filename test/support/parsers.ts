// The parsers written here, each with the pieces that its syntax is made of. The fuzz test joins the pieces at random;
// bench/growth.ts repeats them.
import { GroundwireError } from '../../src/core/errors.ts';
import { isBinary, toUtf8 } from '../../src/documents/encoding.ts';
import { readHtml } from '../../src/documents/formats/html.ts';
import { readMarkdown } from '../../src/documents/formats/markdown.ts';
import { DEFAULT_PASSAGES, searchTextOf, splitPassages } from '../../src/documents/passages.ts';
import { readCorpus } from '../../src/documents/rows/corpus.ts';
import { withoutFence } from '../../src/documents/rows/fence.ts';
import { parseJson, parseList } from '../../src/documents/rows/literals.ts';
import { tidy } from '../../src/text/markup.ts';
import { quantitiesOf } from '../../src/text/quantities.ts';
import { splitSentences } from '../../src/text/sentences.ts';
import { searchTerms } from '../../src/text/words.ts';
import { splitClaims } from '../../src/verify/claims/split-claims.ts';
import { readSources } from '../../src/verify/evidence/sources.ts';

export interface Parser {
  parse(text: string): unknown;
  readonly pieces: readonly string[];
  /** What a file may begin with, for the rest to be read in a certain way. */
  readonly openings?: readonly string[];
  /** Inputs that could cost more than their length. What stands between « and » is repeated. */
  readonly shapes?: readonly string[];
  /** Whether it may refuse its input, with a GroundwireError. */
  readonly refuses?: boolean;
}

/** Pieces are parted by ¦. */
const pieces = (...lines: string[]): string[] => lines.join('¦').split('¦');

export const PROSE = pieces(
  ' ¦\n¦\r\n¦\t¦\u00a0¦.¦. ¦! ¦?¦…¦, ¦: ¦;¦"¦\'¦(¦)¦a¦The ¦It is ¦Dr. ¦Ana ¦blue¦not ¦12¦😀¦\ud83d¦é¦İ¦店¦。¦ไทย',
  'Yes¦No, ¦Sorry, ¦ but ¦ha¦Thanks; ¦I cannot say, but ¦includes:¦constructor¦__proto__',
);
export const MARKUP = pieces(
  '# ¦- ¦1. ¦> ¦|¦|---|¦---¦===¦```¦~~~¦`¦*¦**¦_¦[¦]¦](¦[1]¦<¦<a ¦<!--¦>¦\\¦# A\n¦| a |\n\n¦- a\n¦a\n\n',
);
const NUMBERS = pieces(
  '1¦0¦000¦,¦.¦ ¦-¦/¦:¦$¦%¦k¦m¦ million¦one ¦twenty-¦hundred ¦and ¦a ¦May ¦2021¦pm¦th¦km¦about ¦十¦万¦两¦ſix¦K¦ſep ',
);
export const JSON_PIECES = pieces(
  '{¦}¦[¦]¦,¦:¦"¦\'¦\\¦\\"¦\\n¦\\u00e9¦ ¦\n¦//¦/*¦*/¦1¦-¦e¦null¦True¦np.int64(¦"text"¦"id"¦"vector"¦"__proto__"¦"name":"a",',
  '"a":¦{"text":"a"}¦{"text":"a"}\n¦{"a":1},¦It is blue. ¦😀¦```',
);
const CSV = pieces(',¦;¦\t¦|¦"¦""¦\n¦\r¦ ¦a¦é¦text¦id¦vector¦[1,2]¦a,b\n¦5" disk\n¦"a\n¦a,"b" c\n¦a,¦sep=;\n¦```');
const HTML = pieces(
  '<p>¦</p>¦<div>¦</div>¦<table>¦<tr>¦<td>¦<th>¦<td colspan=999>¦<td rowspan=999>¦<thead>¦<ul>¦<ol>¦<li>¦<pre>¦<h1>¦<b>¦<sup>',
  '<br>¦<main>¦<footer>¦<script>¦<title>¦<!--¦<¦>¦&amp;¦&#¦"¦ ¦\n¦`¦a¦<tr><td>a<td>b¦<p>a</p>¦<h2>a</h2>',
);
const BYTES = pieces('\0¦a¦a\0¦\0a¦\r¦\n¦\xff\xfe¦\xfe\xff¦\xef\xbb\xbf¦\xc3\xa9¦\xe9¦\xe9a\n¦\x80¦\x1b¦\x01¦\0\xd8');

const rowsOf = (text: string, kind: 'json' | 'delimited'): unknown =>
  readCorpus('rows', withoutFence(toUtf8(Buffer.from(text))), kind);

export const PARSERS: Readonly<Record<string, Parser>> = {
  sentences: { parse: splitSentences, pieces: PROSE },
  words: { parse: searchTerms, pieces: [...PROSE, 'A-1', '_'] },
  markup: { parse: tidy, pieces: [...MARKUP, ' ', '\n', '\t', 'a'] },
  quantities: { parse: quantitiesOf, pieces: NUMBERS, openings: ['1 '] },
  claims: {
    parse: (text) => splitClaims(text, 'Is it blue?'),
    pieces: [...PROSE, ...MARKUP],
    openings: ['|a|b|\n|-|-|\n|'],
    shapes: ['|«a »|\n|-|\n«|b|\n»', '«|a»|\n|-|\n«|b|\n»', 'It includes:\n«- a\n»', '**«a »**\n«b. »'],
  },
  questions: { parse: (text) => ['Yes', 'Paris'].map((answer) => splitClaims(answer, text)), pieces: PROSE },
  context: {
    parse: (text) => readSources([text]),
    pieces: [...MARKUP, ...CSV],
    openings: ['a,b\n'],
    shapes: [
      'a«,b»\n«c »«,d»',
      '{"«a »":[«1,»1]}',
      '{"«a »":{«"b":1,»"c":1}}',
      '{"«a »":[«{"b":1},»1]}',
      '«["]",»1«]»',
      '[«[/*]*/»1«]»]',
    ],
  },
  'JSON context': {
    parse: (text) => readSources([`{"a":[${text}]}`, `{"a":"It is. ${text}"}`, `{"${text}":1}`]),
    pieces: [...JSON_PIECES, '1,', '"a",'],
  },
  passages: {
    parse: (text) =>
      splitPassages({ id: 'a', text }, DEFAULT_PASSAGES).map((one) => searchTextOf('', text.slice(one.start, one.end))),
    pieces: [...MARKUP, ' ', '\n', 'a', '. ', '😀'],
    openings: ['# ', '---\na: '],
    shapes: ['# «a »\n«## b\nc\n»', '«|a|\n\nb\n\n»'],
  },
  'front matter': {
    parse: (text) => readMarkdown(`---\n${text}\n---\n`),
    pieces: pieces('a: ¦a: b\n¦- ¦\n¦ ¦[¦{¦"¦&a ¦*a¦? ¦|¦!!¦<<: ¦title: ¦#'),
    shapes: ['a: «[»«]»', '«- »a', 'a: «{a: »', '«- &a 1\n- *a\n»', 'a: &a [«1,»]\n«b: *a\n»'],
    refuses: true,
  },
  MDX: {
    parse: (text) => readMarkdown(text, undefined, true),
    pieces: [
      ...MARKUP,
      ...pieces(
        '<A>¦</A>¦<A b={¦ c="¦{¦}¦/>¦-->¦{/*¦~~¦:::¦import ¦export const a = ¦{% a ¦<sup>¦<table>¦</table>¦ ¦\n¦a',
      ),
    ],
    shapes: ['«<A>»«</A>»', '«<A b={»', '«<A b »', '«{% a »', '«~~a »'],
    refuses: true,
  },
  encoding: {
    parse: (text) => isBinary(Buffer.from(text, 'latin1')) || toUtf8(Buffer.from(text, 'latin1')),
    pieces: BYTES,
    refuses: true,
  },
  literals: {
    parse: (text) => [parseList(text), parseJson(text)],
    pieces: JSON_PIECES,
    openings: ['['],
    refuses: true,
  },
  'JSON rows': {
    parse: (text) => rowsOf(text, 'json'),
    pieces: JSON_PIECES,
    openings: ['[', '{'],
    shapes: ['{"«a »":{«"b":1,»"c":1}}', '{"a":{"«a »":[«{"b":1},»1]}}', '{"«a »":[«{"b":1},»1]}', '«[»«]»'],
    refuses: true,
  },
  'CSV rows': {
    parse: (text) => rowsOf(text, 'delimited'),
    pieces: CSV,
    openings: ['id,text\n'],
    shapes: ['text,«a»\n«b,c\n»', 'a,«a»\n«b,c\n»', 'text«,a»\n«b\n»'],
    refuses: true,
  },
  HTML: {
    parse: (text) => readHtml(Buffer.from(text)),
    pieces: HTML,
    openings: ['<table>', '<pre>'],
    shapes: ['<table><tr><th>«a »<th>b«<tr><td>c<td>d»', '<table><tr>«<td rowspan=99999>a»«<tr><td>b»'],
    refuses: true,
  },
};

/** A shape at about this length. Its repeated parts take equal shares. */
export function stretch(shape: string, length: number): string {
  const share = length / (shape.split('«').length - 1);
  return shape.replace(/«([^»]+)»/g, (_, unit: string) => unit.repeat(Math.ceil(share / unit.length)));
}

/** Throws only for a crash. */
export async function run({ parse, refuses }: Parser, text: string): Promise<void> {
  try {
    await parse(text);
  } catch (error) {
    if (!(refuses && error instanceof GroundwireError)) throw error;
  }
}
