// An address is right only if the context has it, letter for letter.
import type { Span } from '../../core/document.ts';
import type { Fault } from '../fault.ts';
import { markersIn, type PassageNames } from './markers.ts';

interface Link extends Span {
  /** Without what doesn't change where it leads: the scheme, "www.", the host's case and a last slash. */
  readonly address: string;
  /** The words that show in its place. */
  readonly label?: string;
}

const PATH = String.raw`(?:[^\s<>()[\]"'\x60|\\]|\([^\s()]{0,100}\)){0,2000}`;
const ADDRESS = new RegExp(
  [
    String.raw`(?:\[(?<label>[^[\]]{0,500})\])?(?<=\])\(<?(?<target>(?!#)${PATH})>?(?: "[^"\n]{0,200}")?\)`,
    String.raw`\b(?:href|src)=["'](?<attribute>[^"'\s#][^"'\s]{0,2000})["']`,
    String.raw`\b(?:https?://|www\.)${PATH}`,
    String.raw`(?<![\w.+-])[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){0,5}\.[a-z]{2,24}\b`,
    String.raw`(?<![\w./-])(?:[a-z\d-]{1,63}\.){1,5}(?:com|org|net|io|gov|edu|example|co\.uk)\b(?!\.?\w)(?:/${PATH})?`,
  ].join('|'),
  'gi',
);

function addressesIn(text: string): Link[] {
  return [...text.matchAll(ADDRESS)].flatMap(({ 0: whole, index, groups = {} }) => {
    const written = (groups.target ?? groups.attribute ?? whole).replace(/[.,;:!?*_]{1,5}$/, '');
    const start = index + whole.lastIndexOf(written);
    const address = written
      .replace(/^(?:https?:\/\/|mailto:|\.\/)?(?:www\.)?/i, '')
      .replace(/^[^/]+/, (host) => host.toLowerCase())
      .replaceAll('&amp;', '&')
      .replace(/\/(?=$|[?#])/, '');
    return address ? { start, end: start + written.length, address, label: groups.label } : [];
  });
}

/** Those of an answer's text. An address in a citation marker or in code is checked as that. */
export function linksIn(text: string, names?: PassageNames): Link[] {
  const markers = markersIn(text, names);
  const isCode = /^(?:```|~~~)/.test(text);
  return isCode
    ? []
    : addressesIn(text).filter((link) => !markers.some(({ start, end }) => start <= link.start && link.end <= end));
}

/** The addresses in some texts, each with its label where it has one. */
export function addressBook(texts: readonly string[]): ReadonlyMap<string, string | undefined> {
  return new Map(texts.flatMap(addressesIn).map(({ address, label }) => [address, label]));
}

export function inventedLinks(
  text: string,
  links: readonly Link[],
  known: ReadonlyMap<string, unknown>,
): Fault | undefined {
  const hosts = new Set(
    links.length > 0 ? Array.from(known.keys(), (address) => address.replace(/^[^/]*@|\/.*/g, '')) : [],
  );
  const invented = links.filter(({ address, start, end }) => {
    if (known.has(address)) return false;
    const [host = '', path] = address.split(/(?=\/)(.*)/);
    // A site may be named without its page, and a page's relative link may be written out.
    return !(hosts.has(host) && (path ? known.has(path) : text.slice(start, end).toLowerCase() === host));
  });
  if (invented.length === 0) return undefined;
  const offending = invented.map(({ start, end }) => ({ start, end }));
  return {
    verdict: 'unsupported',
    reason: `The context doesn't have the address "${text.slice(invented[0]!.start, invented[0]!.end)}".`,
    offending,
  };
}

/** The model sees a link of the context as its label, so the claim's bare address is put to it as that too. */
export function withLabels(statement: string, known: ReadonlyMap<string, string | undefined>): string {
  return addressesIn(statement).reduceRight((text, { start, end, address }) => {
    const label = known.get(address);
    return label ? text.slice(0, start) + label.slice(0, end - start + 20) + text.slice(end) : text;
  }, statement);
}
