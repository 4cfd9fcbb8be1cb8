import type { Command } from 'commander';

/** A line for each command, argument and flag. Descriptions are left out, since they may change freely. */
export function describeCommand(command: Command, prefix = ''): string[] {
  const name = `${prefix}${command.name()}`;
  const detailsOf = ({ argChoices, defaultValue }: { argChoices?: string[]; defaultValue?: unknown }): string =>
    (argChoices ? ` (${argChoices.join(', ')})` : '') +
    (defaultValue === undefined ? '' : ` = ${JSON.stringify(defaultValue)}`);
  const parameters = command.registeredArguments.map((argument) => {
    const text = `${argument.name()}${argument.variadic ? '...' : ''}`;
    return (argument.required ? `<${text}>` : `[${text}]`) + detailsOf(argument);
  });
  const flags = command.options.map(
    (option) =>
      `${name} ${option.flags}${detailsOf(option)}${option.mandatory ? ', required' : ''}${option.envVar ? `, or $${option.envVar}` : ''}`,
  );
  const commands = command.commands.toSorted((a, b) => (a.name() < b.name() ? -1 : 1));
  return [
    [name, ...parameters].join(' '),
    ...flags.sort(),
    ...commands.flatMap((child) => describeCommand(child, `${name} `)),
  ];
}

const PROSE = ['description', 'summary', 'example', 'examples'];

/** A line for each route's response and each schema's field, as a path into an OpenAPI document, without its prose. */
export function describeOpenApi(value: unknown, path: readonly string[] = []): string[] {
  const entries = Object.entries(Object(value) === value ? (value as object) : {})
    // Under `properties`, "description" is a field's name.
    .filter(([key]) => path.at(-1) === 'properties' || !PROSE.includes(key));
  const isScalar = ([, child]: [string, unknown]): boolean => [child].flat().every((item) => Object(item) !== item);
  const scalars = entries.filter(isScalar);
  const own = scalars.map(([key, child]) => `${key} ${JSON.stringify(child)}`).join(', ');
  const below = entries.filter((entry) => !isScalar(entry)).sort(([a], [b]) => (a < b ? -1 : 1));
  return [
    ...(own || below.length === 0 ? [`${path.filter((key) => key !== 'properties').join('.')}: ${own}`.trim()] : []),
    ...below.flatMap(([key, child]) => describeOpenApi(child, [...path, key])),
  ];
}
