// What `serve` and `mcp` share: their flags, and the service that those describe.
import type { Command } from 'commander';
import { openIndex, openSibling } from '../collection/open-index.ts';
import { isIndex, locateSource, openSource } from '../collection/open-source.ts';
import { validateSettings } from '../collection/search/plan.ts';
import type { CallOptions } from '../core/call.ts';
import { Watch } from '../pipeline/watch/watch.ts';
import { Collections } from '../server/collections.ts';
import { createService, type Service } from '../server/service.ts';
import { startTextThreads, type TextThreads } from '../server/threads/text-threads.ts';
import { warmIndex, warmVerifier } from '../server/warm.ts';
import { addSearchFlags, indexOptionsOf, readSearchOptions, type SearchFlags } from './flags.ts';
import { addLlmFlags, generatorOf, type LlmFlags } from './llm-flags.ts';
import { refusePatternsOnIndex, warnOfProblems } from './source.ts';
import { onProgress, warn } from './terminal.ts';
import { addVerifierFlags, type VerifierFlags, verifierOptionsOf } from './verifier-flags.ts';
import { addWatchFlags, type WatchFlags, watchOptionsOf } from './watch-flags.ts';

export interface ServiceFlags extends SearchFlags, VerifierFlags, LlmFlags, WatchFlags {}

export interface PreparedService extends Pick<TextThreads, 'readBody'> {
  readonly service: Service;
  /** Indexes the source and calibrates its gate. Questions wait until it is indexed. */
  openSource(): Promise<void>;
  loadVerifier(): Promise<void>;
  close(): Promise<void>;
}

export function addServiceFlags(command: Command): Command {
  command.argument('[source]', 'a folder, a file, an index file or a postgres:// URL; without one, it only verifies');
  return addWatchFlags(addLlmFlags(addVerifierFlags(addSearchFlags(command))));
}

/** Checks the flags, but leaves the slow work for when the server is listening. `signal` cancels that work. */
export async function prepareService(
  source: string | undefined,
  flags: ServiceFlags,
  signal: AbortSignal,
): Promise<PreparedService> {
  const call = { signal, onProgress };
  const defaults = { ...(await readSearchOptions(flags)), onUngrounded: flags.onUngrounded, onProgress: undefined };
  validateSettings(defaults);
  const { verifier, readBody } = startTextThreads(await verifierOptionsOf(flags));
  const generator = generatorOf(flags);
  if (source !== undefined) refusePatternsOnIndex(source, flags);
  if (source !== undefined && !isIndex(source)) await locateSource(source);
  const watch = new Watch(verifier, watchOptionsOf(flags));

  let opening: Promise<Collections> | undefined;
  const open = (): Promise<Collections> => {
    opening ??= openCollections(source!, flags, call).catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
    return opening;
  };
  return {
    service: createService({
      verifier,
      watch,
      generator,
      collections: source === undefined ? undefined : open,
      defaults,
    }),
    async openSource() {
      if (source !== undefined) await warmIndex((await open()).main, { ...defaults, ...call });
    },
    readBody,
    loadVerifier: () => warmVerifier(verifier, call),
    async close() {
      await watch.flush();
      // A failure to open was reported where it happened.
      await (await opening?.catch(() => undefined))?.close();
    },
  };
}

async function openCollections(source: string, flags: ServiceFlags, call: CallOptions): Promise<Collections> {
  const options = indexOptionsOf(flags);
  const { collection: name = 'default', include, exclude } = flags;
  if (!isIndex(source) || (flags.collection ?? flags.where) !== undefined) {
    const { index: main, problems } = await openSource(source, options, { include, exclude, ...call });
    warnOfProblems(problems);
    return new Collections({ main, name });
  }

  // An index of tenants need have nothing in its default collection.
  const main = await openIndex({ ...options, path: source });
  if ((await main.count()).passages === 0)
    warn(['The collection "default" holds no documents, so requests should name another.']);
  return new Collections({ main, name, open: (other) => openSibling(main, other) });
}
