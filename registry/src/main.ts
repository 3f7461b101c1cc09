import { isMainThread } from 'node:worker_threads';
import { toSkillyardError } from '@skillyard/core/base';
import { Command, CommanderError } from 'commander';
import packageJson from '../package.json' with { type: 'json' };
import { addAccessCommand } from './commands/access.ts';
import { addBackupCommand } from './commands/backup.ts';
import { addHistoryCommands } from './commands/history.ts';
import { addImportCommands } from './commands/import.ts';
import { addMoveCommand } from './commands/move.ts';
import { printData, printError, printNote } from './commands/output.ts';
import { addOwnerCommands } from './commands/owner.ts';
import { addScopeCommands } from './commands/scope.ts';
import { addServeCommand } from './commands/serve.ts';
import { addTokenCommands } from './commands/token.ts';
import { addTrustCommands } from './commands/trust.ts';
import { addTeamCommands, addUserCommands } from './commands/users.ts';
import { addWithdrawCommand } from './commands/withdraw.ts';

const EXIT_FAILURE = 1;
const EXIT_USAGE = 2;

const program = new Command(packageJson.name)
  .description(packageJson.description)
  .version(packageJson.version, '-v, --version')
  .showHelpAfterError('next: Add --help to see what it takes.')
  .exitOverride();
addServeCommand(program);
addTokenCommands(program);
addUserCommands(program);
addTeamCommands(program);
addScopeCommands(program);
addTrustCommands(program);
addImportCommands(program);
addOwnerCommands(program);
addAccessCommand(program);
addWithdrawCommand(program);
addHistoryCommands(program);
addBackupCommand(program);
addMoveCommand(program);

function reportError(thrown: unknown): void {
  if (thrown instanceof CommanderError) {
    process.exitCode = thrown.exitCode === 0 ? 0 : EXIT_USAGE;
    return;
  }
  const error = toSkillyardError(thrown);
  const { code, message, hint, details } = error;
  if (process.argv.includes('--json')) {
    printData(JSON.stringify({ error: { code, message, hint, details } }));
  }
  printError(error);
  if (process.env.SKILLYARD_DEBUG && thrown instanceof Error) printNote(thrown.stack ?? '');
  process.exitCode = EXIT_FAILURE;
}

async function runCommand(): Promise<void> {
  await program.parseAsync().catch(reportError);
  // Exits once the output is flushed, without waiting for idle connections to Redis or a registry.
  process.stdout.write('', () => process.exit());
}

if (isMainThread) void runCommand();
else void import('./jobs/worker.ts').then(({ serveJobs }) => serveJobs());
