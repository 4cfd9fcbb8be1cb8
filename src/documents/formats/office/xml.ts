/// <reference path="./saxen.d.ts" />
import { Parser } from 'saxen';
import { checkLimit, type Limits } from '../../../core/limits.ts';

/** Names have no prefix: writers choose their own, and Strict Open XML has other namespaces for the same names. */
export interface XmlElement {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly children: XmlElement[];
  text: string;
}

/** Sees each element as it closes. Returning true takes it out of the tree, so that a long part is never held whole. */
export type Take = (element: XmlElement, ancestors: readonly XmlElement[]) => boolean;

/** About what an element costs in memory. */
const BYTES_PER_ELEMENT = 128;
const CHUNK_BYTES = 2 ** 20;
const NO_ATTRIBUTES = {};

/** Gives the root element, without what `take` took. */
export function parseXml(bytes: Uint8Array, limits?: Partial<Limits>, take?: Take): XmlElement {
  const open: XmlElement[] = [{ name: '', attributes: NO_ATTRIBUTES, children: [], text: '' }];
  const heldBefore: number[] = [];
  let held = 0;
  // Newer content comes with a second rendering for older programs.
  let fallbacks = 0;
  const parser = new Parser()
    .on('openTag', (name, attributesOf, decode) => {
      checkLimit('maxNesting', open.length, 'the file', limits);
      heldBefore.push(held++);
      if (held > 2 ** 16) checkLimit('maxUnpackedBytes', held * BYTES_PER_ELEMENT, 'one part of the file', limits);
      const element = {
        name: localName(name),
        attributes: localAttributes(attributesOf(), decode),
        children: [],
        text: '',
      };
      if (element.name === 'Fallback') fallbacks++;
      open.push(element);
    })
    .on('closeTag', () => {
      const element = open.pop()!;
      const before = heldBefore.pop()!;
      if (fallbacks > 0 || take?.(element, open)) held = before;
      else open.at(-1)!.children.push(element);
      if (element.name === 'Fallback') fallbacks--;
    })
    .on('text', (text, decode) => {
      open.at(-1)!.text += decode(text);
    })
    .on('cdata', (text) => {
      open.at(-1)!.text += text;
    })
    .on('error', (error) => {
      throw error;
    });
  const decoder = new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8');
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    parser.write(decoder.decode(bytes.subarray(start, start + CHUNK_BYTES), { stream: true }));
  }
  parser.end();
  const [root] = open[0]!.children;
  if (!root) throw new Error('a part is cut short');
  return root;
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

/** Where a slide has both `id` and `r:id`, the second is the one that is needed. */
function localAttributes(given: Record<string, string>, decode: (text: string) => string): Record<string, string> {
  let attributes: Record<string, string> | undefined;
  for (const name in given) {
    if (name.startsWith('xmlns')) continue;
    attributes ??= {};
    const local = localName(name);
    if (local !== name || !Object.hasOwn(attributes, local)) attributes[local] = decode(given[name]!);
  }
  return attributes ?? NO_ATTRIBUTES;
}

/** The first element along a path of names. */
export function child(parent: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  return path.reduce((element, name) => element?.children.find((one) => one.name === name), parent);
}

export function children(parent: XmlElement | undefined, name: string): XmlElement[] {
  return parent?.children.filter((element) => element.name === name) ?? [];
}

/** The outermost elements below `parent` that have one of these names. */
export function descendants(parent: XmlElement | undefined, ...names: string[]): XmlElement[] {
  return parent?.children.flatMap((one) => (names.includes(one.name) ? [one] : descendants(one, ...names))) ?? [];
}

export function valueAt(parent: XmlElement | undefined, ...path: string[]): string | undefined {
  return child(parent, ...path)?.attributes.val;
}

export function isTrue(value: string | undefined): boolean {
  return value === '1' || value === 'true' || value === 'on';
}

/** A switch such as <b/> or <b val="0"/>. Undefined when it is absent. */
export function switchAt(parent: XmlElement | undefined, name: string): boolean | undefined {
  const element = child(parent, name);
  return element && isTrue(element.attributes.val ?? '1');
}
