// Labels live beside the log, which is only ever read here: a server may be appending to it.
import { appendFile, readFile } from 'node:fs/promises';
import { z } from 'zod';
import { GroundwireError, messageOf } from '../../core/errors.ts';

/** 1 is unsupported, as in any file of answers. Null takes a label back. */
export const givenLabel = z.literal([0, 1, 'unsure', null]);
export type Label = NonNullable<z.infer<typeof givenLabel>>;

const record = z.object({ key: z.string(), id: z.string(), label: givenLabel });
type LabelRecord = z.infer<typeof record>;

export interface LabelFile {
  /** By key, in the order in which they were given. */
  readonly labels: ReadonlyMap<string, Label>;
  /** Resolves once the label is on the disk. */
  save(record: LabelRecord): Promise<void>;
}

const OPENING = '{"key":"';

/** JSON Lines, of which the last for an answer counts. It is made now, so that a bad path fails at the start. */
export async function openLabelFile(path: string): Promise<LabelFile> {
  const append = (text: string): Promise<void> =>
    appendFile(path, text, { mode: 0o600, flush: true }).catch((cause: unknown) => {
      const message = `Can't save labels in ${path}: ${messageOf(cause)}. Name another file with --labels.`;
      throw new GroundwireError('WRITE_FAILED', message, { cause });
    });
  const labels = new Map<string, Label>();
  const apply = ({ key, label }: LabelRecord): void => {
    labels.delete(key);
    if (label !== null) labels.set(key, label);
  };

  await append('');
  for (const [index, text] of (await readFile(path, 'utf8')).split('\n').entries()) {
    const line = text.trim();
    const json = parse(line);
    const wasCut = json === undefined && OPENING.startsWith(line.slice(0, OPENING.length));
    if (wasCut) continue;
    const { data } = record.safeParse(json);
    if (!data) {
      const message = `${path}: line ${index + 1} is not a label of \`groundwire review\`. Mend it, or name another file with --labels.`;
      throw new GroundwireError('INVALID_INPUT', message);
    }
    apply(data);
  }
  return {
    labels,
    async save({ key, id, label }) {
      // The line break comes first, so that a line cut short by a kill spoils no other.
      await append(`\n${JSON.stringify({ key, id, label })}`);
      apply({ key, id, label });
    },
  };
}

function parse(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
