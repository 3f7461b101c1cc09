import { formatCount, toSkillyardError } from '@skillyard/core/base';
import {
  type InstallOptions,
  installExtensions,
  listDirectorySources,
  watchSourceChanges,
} from '@skillyard/core/commands';
import type { Invocation } from './command.ts';
import { waitForSignal } from './signals.ts';
import { printChangeReport } from './views/change.ts';
import { formatError } from './views/problems.ts';

/** Reinstalls after each change to a directory source or the manifest, until interrupted. */
export async function watchAndInstall(invocation: Invocation<InstallOptions>): Promise<void> {
  const { context, options, terminal } = invocation;
  const signalPromise = waitForSignal();
  const sourceCountLabel = formatCount(
    listDirectorySources(context, options.global).length,
    'directory source',
  );
  terminal.err(`Watching the manifest and ${sourceCountLabel}. Press Ctrl-C to stop.`);
  async function installOnChange(): Promise<void> {
    let hasFailed = false;
    for await (const _ of watchSourceChanges(context, options.global)) {
      try {
        // --force applies only to the edits that existed when the command started.
        const report = await installExtensions(context, { ...options, force: false });
        if (report.changed || hasFailed) {
          if (options.json) terminal.json(report);
          else printChangeReport(report, invocation);
        }
        hasFailed = false;
      } catch (error) {
        terminal.err(formatError(toSkillyardError(error)));
        hasFailed = true;
      }
      terminal.progress('');
    }
  }
  await Promise.race([installOnChange(), signalPromise]);
}
