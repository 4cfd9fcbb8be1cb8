import { Console } from 'node:console';
import type { Command } from 'commander';
import { failureOf } from '../../server/failure.ts';
import { addCommonFlags } from '../flags.ts';
import { addServiceFlags, prepareService, type ServiceFlags } from '../service.ts';
import { watchSignals } from '../signals.ts';
import { printError } from '../terminal.ts';

interface Flags extends ServiceFlags {
  readonly allowOverrides?: boolean;
}

export function addMcpCommand(program: Command): void {
  const command = program
    .command('mcp')
    .description('offer search, ask and verify as MCP tools, over stdio')
    .optionsGroup('Server:')
    .option('--allow-overrides', "let a model's settings make the server less strict, and not only stricter");
  addCommonFlags(addServiceFlags(command)).action(async (source: string | undefined, flags: Flags) => {
    // Standard output carries the protocol, and libraries such as the PDF reader and the AI SDK log to it.
    globalThis.console = new Console(process.stderr);
    const { serveMcp } = await import('../../server/mcp.ts');
    const preparing = new AbortController();
    const { service, openSource, close } = await prepareService(source, flags, preparing.signal);
    const { stopping } = watchSignals(0);
    stopping.addEventListener('abort', () => preparing.abort());

    const serving = serveMcp({ service, allowOverrides: flags.allowOverrides, signal: stopping, log: printError });
    // The handshake doesn't wait for this. A call that needs the source tries again, and reports the error to its caller.
    const opening = openSource().catch((error: unknown) => {
      if (!preparing.signal.aborted) printError(failureOf(error).message);
    });
    await serving;
    preparing.abort();
    await opening;
    await close();
  });
}
