import { once } from 'node:events';
import type { Command } from 'commander';
import { demand } from '../../core/validate.ts';
import { addCommonFlags, number, repeated } from '../flags.ts';
import { addServiceFlags, prepareService, type ServiceFlags } from '../service.ts';
import { watchSignals } from '../signals.ts';
import { print, printError, printJson } from '../terminal.ts';

interface Flags extends ServiceFlags {
  readonly port: number;
  readonly host: string;
  readonly allowHost?: string[];
  readonly allowOrigin?: string[];
  readonly concurrency: number;
  readonly maxQueue: number;
  readonly maxBodyBytes: number;
  readonly stopTimeout: number;
}

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .description('verify, search and ask over HTTP')
    .optionsGroup('Server:')
    .option('--port <n>', '0 takes a free one', number, 8710)
    .option('--host <address>', 'any but loopback needs GROUNDWIRE_API_KEY', '127.0.0.1')
    .option('--allow-host <name>', 'a name by which the server is reached, or *; repeatable', repeated)
    .option('--allow-origin <origin>', 'an origin whose pages may call it, or *; repeatable', repeated)
    .option('--concurrency <n>', 'requests worked on at once', number, 4)
    .option('--max-queue <n>', 'requests that may wait; more get 503', number, 64)
    .option('--max-body-bytes <n>', 'a larger request gets 413', number, 2 ** 21)
    .option('--stop-timeout <seconds>', 'how long requests may take to finish after SIGTERM', number, 60);
  addCommonFlags(addServiceFlags(command)).action(serve);
}

async function serve(source: string | undefined, flags: Flags): Promise<void> {
  const { stopTimeout } = flags;
  demand(stopTimeout >= 0 && stopTimeout <= 86_400, '--stop-timeout', 'from 0 to 86400 seconds', stopTimeout);
  const { listen } = await import('../../server/http/listen.ts');
  const { stopping, impatience } = watchSignals(stopTimeout);
  const { service, readBody, openSource, loadVerifier, close } = await prepareService(source, flags, stopping);
  const server = await listen({ ...flags, service, readBody, apiKey: process.env.GROUNDWIRE_API_KEY, log: printError });
  if (flags.json) printJson({ url: server.url });
  else print(`Listening on ${server.url}`);
  try {
    await openSource();
    await loadVerifier();
    server.ready();
    if (!flags.json) print('Ready.');
    if (!stopping.aborted) await once(stopping, 'abort');
  } catch (error) {
    if (!stopping.aborted) throw error;
  } finally {
    await server.stop(impatience);
    await close();
  }
}
