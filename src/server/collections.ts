import type { Index } from '../collection/open-index.ts';
import { GroundwireError } from '../core/errors.ts';

/** Each of a file holds its vectors in memory. */
const MAX_OPEN = 32;

export interface CollectionsOptions {
  /** The collection that answers a request which names none. It is closed with the others. */
  readonly main: Index;
  readonly name: string;
  /** Opens another collection of the same index. Without it, the server keeps to the main one. */
  readonly open?: (name: string) => Promise<Index>;
}

export interface Lease {
  readonly index: Index;
  release(): Promise<void>;
}

interface Entry {
  readonly opening: Promise<Index>;
  users: number;
}

/** The collections that requests may reach. Those most recently used stay open. */
export class Collections {
  readonly #options: CollectionsOptions;
  readonly #entries = new Map<string, Entry>();

  constructor(options: CollectionsOptions) {
    this.#options = options;
  }

  get main(): Index {
    return this.#options.main;
  }

  async lease(name = this.#options.name): Promise<Lease> {
    const { main, open } = this.#options;
    if (name === this.#options.name) return { index: main, async release() {} };
    if (!open) throw unknown();

    const entry = this.#entries.get(name) ?? { opening: open(name).then(ifItHasDocuments), users: 0 };
    this.#entries.delete(name);
    this.#entries.set(name, entry);
    entry.users++;
    try {
      return { index: await entry.opening, release: () => this.#release(entry) };
    } catch (error) {
      if (this.#entries.get(name) === entry) this.#entries.delete(name);
      throw error;
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#entries].map(([name, entry]) => this.#close(name, entry)));
    await this.#options.main.close();
  }

  async #release(entry: Entry): Promise<void> {
    entry.users--;
    for (const [name, oldest] of this.#entries) {
      if (this.#entries.size <= MAX_OPEN) return;
      if (oldest.users === 0) await this.#close(name, oldest);
    }
  }

  async #close(name: string, { opening }: Entry): Promise<void> {
    this.#entries.delete(name);
    await (await opening).close();
  }
}

async function ifItHasDocuments(index: Index): Promise<Index> {
  try {
    if ((await index.count()).passages === 0) throw unknown();
    return index;
  } catch (error) {
    await index.close();
    throw error;
  }
}

/** The same for a collection that is absent and one that is out of reach, so that names can't be probed. */
function unknown(): GroundwireError {
  return new GroundwireError('NOT_FOUND', 'This server has no such collection. Check the name in `collection`.');
}
