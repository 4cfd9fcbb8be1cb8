import { posix } from 'node:path';
import { unzipSync } from 'fflate';
import { GroundwireError, messageOf } from '../../../core/errors.ts';
import { checkLimit, type Limits } from '../../../core/limits.ts';
import { unreadable } from '../../problems.ts';
import { children, parseXml, type Take, type XmlElement } from './xml.ts';

/** One XML file in the archive. */
export interface Part {
  parse(take?: Take): XmlElement;
  /** The part that a relationship leads to, by the relationship's id or by its type, such as "styles". */
  related(idOrType: string | undefined): Part | undefined;
  /** Where a link leads. */
  addressOf(id: string | undefined): string | undefined;
  /** Counts text towards the limit: what a file holds once, it may show many times. */
  spend(text: string): string;
}

/** The container of Office 97 files, and of newer ones that have a password. */
const COMPOUND_FILE_SIGNATURE = 'd0cf11e0';

const FORMATS = {
  DOCX: { main: 'word/document.xml', older: '.doc' },
  XLSX: { main: 'xl/workbook.xml', older: '.xls' },
  PPTX: { main: 'ppt/presentation.xml', older: '.ppt' },
};

/** Opens an Office Open XML file, hands its main part to `read`, and names the cause of any failure. */
export function readPackage<T>(
  bytes: Buffer,
  format: keyof typeof FORMATS,
  limits: Partial<Limits> | undefined,
  read: (main: Part) => T,
): T {
  const { main, older } = FORMATS[format];
  if (bytes.toString('hex', 0, 4) === COMPOUND_FILE_SIGNATURE) {
    throw unreadable(`the file is encrypted, or in the old ${older} format; save it as ${format} without a password`);
  }
  try {
    const open = createOpener(unpack(bytes, limits), limits);
    const part = open('')?.related('officeDocument') ?? open(main);
    if (!part) throw new Error(`it has no ${main}`);
    return read(part);
  } catch (error) {
    if (error instanceof GroundwireError) throw error;
    throw unreadable(`the file is corrupt or is not a ${format} (${messageOf(error).split('\n')[0]})`, error);
  }
}

/** Only the XML is unpacked. Its declared sizes are checked first, and fflate never writes past them. */
function unpack(bytes: Buffer, limits?: Partial<Limits>): Map<string, Uint8Array> {
  const isNeeded = (name: string): boolean =>
    /\.(?:xml|rels)$/i.test(name) && !/pivotCache|calcChain|externalLink/.test(name);
  let unpackedBytes = 0;
  unzipSync(bytes, {
    filter({ name, size, originalSize }) {
      if (isNeeded(name)) unpackedBytes += Math.max(size, originalSize);
      checkLimit('maxUnpackedBytes', unpackedBytes, 'the file', limits);
      return false;
    },
  });
  const parts = Object.entries(unzipSync(bytes, { filter: ({ name }) => isNeeded(name) }));
  return new Map(parts.map(([name, content]) => [name.replaceAll('\\', '/').toLowerCase(), content]));
}

function createOpener(
  files: ReadonlyMap<string, Uint8Array>,
  limits?: Partial<Limits>,
): (path: string) => Part | undefined {
  let [parsedBytes, textLength] = [0, 0];
  const parse = (path: string, take?: Take): XmlElement => {
    const bytes = files.get(path)!;
    // A part that many others lead to counts each time.
    parsedBytes += bytes.length;
    checkLimit('maxUnpackedBytes', parsedBytes, 'the file', limits);
    return parseXml(bytes, limits, take);
  };
  const spend = (text: string): string => {
    textLength += text.length;
    checkLimit('maxUnpackedBytes', textLength, 'the text of the file', limits);
    return text;
  };
  return function open(path): Part | undefined {
    if (path && !files.has(path)) return undefined;
    const folder = posix.dirname(path);
    const list = posix.join(folder, '_rels', `${posix.basename(path)}.rels`);
    const targets = new Map<string | undefined, string>();
    for (const { attributes } of files.has(list) ? children(parse(list), 'Relationship') : []) {
      const { Id = '', Type = '', Target = '' } = attributes;
      targets.set(Id, Target).set(posix.basename(Type), Target);
    }
    return {
      parse: (take) => parse(path, take),
      related(key) {
        // Some writers list no relationship for a part that has its usual name, such as styles.xml.
        const target = targets.get(key) ?? `${key}.xml`;
        return open(
          posix
            .join('/', target.startsWith('/') ? '' : folder, target)
            .slice(1)
            .toLowerCase() || '.',
        );
      },
      addressOf: (id) => targets.get(id),
      spend,
    };
  };
}
