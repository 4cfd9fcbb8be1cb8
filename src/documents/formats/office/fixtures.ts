import { zipSync } from 'fflate';

/** For tests: an Office file with these parts. A part's `links` are its relationships, by id or type. */
export function archive(
  parts: Readonly<Record<string, string | Uint8Array>>,
  links: Readonly<Record<string, Readonly<Record<string, string>>>> = {},
): Buffer {
  const lists = Object.entries(links).map(([part, targets]) => {
    const entries = Object.entries(targets).map(
      ([id, target]) => `<Relationship Id="${id}" Type="a/${id}" Target="${target}"/>`,
    );
    return [part.replace(/[^/]+$/, '_rels/$&.rels'), `<Relationships>${entries.join('')}</Relationships>`] as const;
  });
  return Buffer.from(
    zipSync(Object.fromEntries([...Object.entries(parts), ...lists].map(([name, xml]) => [name, Buffer.from(xml)]))),
  );
}
