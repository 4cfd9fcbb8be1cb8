import type { Command } from 'commander';
import { cachePath } from '../../models/cache.ts';
import { prefetchModel } from '../../models/encoder.ts';
import { DEFAULT_MODELS } from '../../models/hub/catalog.ts';
import { listModels, removeModel } from '../../models/hub/inventory.ts';
import { table } from '../render/format.ts';
import { onProgress, print, printJson, safe } from '../terminal.ts';

const ROLES = new Map<string, string>(Object.entries(DEFAULT_MODELS));
const NAMES = `Hugging Face names, or roles: ${[...ROLES.keys()].join(', ')}`;

export function addModelsCommand(program: Command): void {
  const models = program.command('models').description('list, fetch and remove cached models');
  models
    .command('list', { isDefault: true })
    .description('show the default models and whatever else is cached')
    .option('--json', 'print one JSON object a line')
    .action(async ({ json }: { json?: boolean }) => {
      const all = await listModels();
      if (json) return all.forEach(printJson);
      const rows = all.map(({ name, role, cached, bytes }) => [
        safe(name),
        role ?? '',
        cached ? `${Math.round(bytes / 1e6)} MB` : bytes > 0 ? 'in part' : 'no',
      ]);
      print(
        `${table(['Model', 'Default for', 'Cached'], rows)}\n\nThe cache is ${safe(cachePath())}; GROUNDWIRE_CACHE moves it.`,
      );
    });
  models
    .command('fetch')
    .alias('prefetch')
    .description('download and prepare models, so that later runs need no network')
    .argument('[models...]', `${NAMES} (default: the embedder, reranker, answerability, checker and entailer)`)
    .action(async (names: string[]) => {
      for (const name of names.length > 0 ? names : ['embedder', 'reranker', 'answerability', 'checker', 'entailer']) {
        await prefetchModel(ROLES.get(name) ?? name, { onProgress });
        print(`${safe(ROLES.get(name) ?? name)} is ready.`);
      }
    });
  models
    .command('remove')
    .description('delete models from the cache')
    .argument('<models...>', NAMES)
    .action(async (names: string[]) => {
      for (const name of names) {
        await removeModel(ROLES.get(name) ?? name);
        print(`Removed ${safe(ROLES.get(name) ?? name)}.`);
      }
    });
}
