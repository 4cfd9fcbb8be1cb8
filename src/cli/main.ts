#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { GroundwireError } from '../core/errors.ts';
import { addQuestionCommands } from './commands/ask.ts';
import { addAuditCommand } from './commands/audit.ts';
import { addIndexCommand } from './commands/build-index.ts';
import { addCalibrateCommand } from './commands/calibrate.ts';
import { addDemoCommand } from './commands/demo.ts';
import { addEvalCommand } from './commands/eval.ts';
import { addGapsCommand } from './commands/gaps.ts';
import { addMcpCommand } from './commands/mcp.ts';
import { addModelsCommand } from './commands/models.ts';
import { addReviewCommand } from './commands/review.ts';
import { addServeCommand } from './commands/serve.ts';
import { addVerifyCommand } from './commands/verify.ts';
import { EXIT, printError } from './terminal.ts';
import { warnOfIdleFlags } from './warn-of-idle-flags.ts';

const program = new Command('groundwire')
  .description('Answers from your documents or refuses, and checks each claim against its sources.')
  .version(manifest.version)
  .exitOverride()
  .hook('preAction', (_, command) => warnOfIdleFlags(command))
  .configureOutput({ outputError: (message) => printError(message.replace(/^error: /, '')) })
  .addHelpText('after', '\nExit status: 0 success, 2 error, 3 a question refused or an answer ungrounded.');

addQuestionCommands(program);
addVerifyCommand(program);
addIndexCommand(program);
addAuditCommand(program);
addCalibrateCommand(program);
addEvalCommand(program);
addReviewCommand(program);
addGapsCommand(program);
addDemoCommand(program);
addServeCommand(program);
addMcpCommand(program);
addModelsCommand(program);

// EPIPE only means that a reader such as `head` has seen enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  printError(`Can't write the output: ${error.message}`);
  process.exitCode = EXIT.error;
});

// If Node runs out of work before the command has ended, nothing was checked, and that must not look like success.
const stalled = (): void => {
  printError('The command stalled and was abandoned.');
  process.exitCode = 1;
};
process.once('beforeExit', stalled);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof GroundwireError) printError(error.message);
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT.error;
}
process.off('beforeExit', stalled);
