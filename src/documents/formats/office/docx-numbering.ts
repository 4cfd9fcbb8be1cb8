import { type NumberStyle, numeral } from '../numbering.ts';
import { inFont } from './symbols.ts';
import { child, children, switchAt, valueAt, type XmlElement } from './xml.ts';

const STYLES: Readonly<Record<string, NumberStyle>> = {
  lowerLetter: 'a',
  upperLetter: 'A',
  lowerRoman: 'i',
  upperRoman: 'I',
  decimalZero: '01',
};

/** Gives the next item's label: "3.", "2.1", "(a)", or nothing for a bullet. Undefined when there is no such list. */
export type NextLabel = (list: string | undefined, depth: number) => string | undefined;

/** Word stores no numbers. They are counted, and lists with one definition count on from each other. */
export function createNumbering(numbering: XmlElement | undefined): NextLabel {
  const definitions = children(numbering, 'abstractNum');
  const byId = new Map(definitions.map((one) => [one.attributes.abstractNumId, one]));
  const byStyle = new Map(definitions.map((one) => [valueAt(one, 'styleLink'), one]));
  const lists = new Map(children(numbering, 'num').map((one) => [one.attributes.numId, one]));
  const counters = new Map<XmlElement, number[]>();
  const restarted = new Set<XmlElement>();

  return (id, depth) => {
    const list = lists.get(id);
    const own = byId.get(valueAt(list, 'abstractNumId'));
    const definition = (valueAt(own, 'numStyleLink') && byStyle.get(valueAt(own, 'numStyleLink'))) || own;
    if (!list || !definition) return undefined;
    const at = (parent: XmlElement, name: string, level: number): XmlElement | undefined =>
      parent.children.find((one) => one.name === name && one.attributes.ilvl === String(level));
    const levelAt = (level: number): XmlElement | undefined =>
      child(at(list, 'lvlOverride', level), 'lvl') ?? at(definition, 'lvl', level);
    const startAt = (level: number): number => Number(valueAt(levelAt(level), 'start') ?? 1);

    const counts = counters.get(definition)?.slice(0, depth + 1) ?? [];
    for (let level = 0; level < depth; level++) counts[level] ??= startAt(level);
    const restart = child(at(list, 'lvlOverride', depth), 'startOverride');
    if (restart && !restarted.has(restart)) counts[depth] = Number(restart.attributes.val);
    else counts[depth] = (counts[depth] ?? startAt(depth) - 1) + 1;
    if (restart) restarted.add(restart);
    counters.set(definition, counts);

    const level = levelAt(depth);
    const pattern = (valueAt(level, 'lvlText') ?? `%${depth + 1}.`).slice(0, 100);
    const format = valueAt(level, 'numFmt');
    if (format === 'none' && !pattern.replace(/%\d/g, '').trim()) return undefined;
    if (format === 'bullet') {
      // A box as a bullet has a state.
      return /\[[ x]\]|[☐☑☒]/.exec(inFont(pattern, child(level, 'rPr', 'rFonts')?.attributes.ascii))?.[0] ?? '';
    }
    return pattern.replace(/%([1-9])/g, (_, digit: string) => {
      const shown = Number(digit) - 1;
      const style = switchAt(level, 'isLgl') ? '1' : STYLES[valueAt(levelAt(shown), 'numFmt') ?? ''];
      return numeral(counts[shown] ?? startAt(shown), style);
    });
  };
}
