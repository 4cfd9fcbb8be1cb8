// The string fields of structured output.
import { isRecord } from './tool-results.ts';

export type Path = readonly (string | number)[];

export interface Field {
  readonly path: Path;
  readonly text: string;
}

/** Whether a field is to be checked. */
export type FieldFilter = (field: Field) => boolean;

/** The named fields and all within them. Without names, all but those whose value the schema offers as a choice. */
export function fieldFilter(names: readonly string[] | undefined, schema?: unknown): FieldFilter {
  if (names) {
    const nameOf = (path: Path): string => path.filter((key) => typeof key === 'string').join('.');
    return ({ path }) => names.some((name) => `${nameOf(path)}.`.startsWith(`${name}.`));
  }
  const isChoice = ({ path }: Field): boolean => path.at(-1) === 'const' || path.at(-2) === 'enum';
  const choices = new Set(fieldsOf(schema).flatMap((field) => (isChoice(field) ? field.text : [])));
  return ({ text }) => !choices.has(text);
}

/** In order, and without the blank ones. */
export function fieldsOf(data: unknown): Field[] {
  const fields: Field[] = [];
  mapFields(data, (field) => {
    if (field.text.trim()) fields.push(field);
    return field.text;
  });
  return fields;
}

export function mapFields(data: unknown, map: (field: Field) => string, path: Path = []): unknown {
  if (typeof data === 'string') return map({ path, text: data });
  if (Array.isArray(data)) return data.map((item, place) => mapFields(item, map, [...path, place]));
  if (!isRecord(data)) return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, mapFields(value, map, [...path, key])]));
}
