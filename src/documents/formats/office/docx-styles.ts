import { child, children, valueAt, type XmlElement } from './xml.ts';

export interface Style {
  /** In lower case, with those of the styles that it is based on. */
  readonly names: readonly string[];
  /** Its paragraph and run properties, then those that it inherits. */
  readonly paragraph: readonly XmlElement[];
  readonly run: readonly XmlElement[];
}

export type StyleOf = (id: string | undefined) => Style;

const MAX_ANCESTORS = 20;

export function createStyles(styles: XmlElement | undefined): StyleOf {
  const byId = new Map(children(styles, 'style').map((style) => [style.attributes.styleId ?? '', style]));
  const resolved = new Map<string | undefined, Style>();
  return (id) => {
    if (resolved.has(id)) return resolved.get(id)!;
    const chain: XmlElement[] = [];
    for (
      let next = id;
      next && byId.has(next) && chain.length < MAX_ANCESTORS;
      next = valueAt(chain.at(-1), 'basedOn')
    ) {
      chain.push(byId.get(next)!);
    }
    const names = chain.length > 0 ? chain.map((style) => valueAt(style, 'name') ?? '') : [id ?? ''];
    const style = {
      names: names.map((name) => name.toLowerCase()),
      paragraph: chain.flatMap((one) => child(one, 'pPr') ?? []),
      run: chain.flatMap((one) => child(one, 'rPr') ?? []),
    };
    resolved.set(id, style);
    return style;
  };
}

/** The first value that any of the layers gives. */
export function inherited<T>(
  layers: readonly (XmlElement | undefined)[],
  read: (layer: XmlElement) => T | undefined,
): T | undefined {
  for (const layer of layers) {
    const value = layer && read(layer);
    if (value !== undefined) return value;
  }
  return undefined;
}
