import { fstatSync, writeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { getErrorCode } from '@skillyard/core/base';
import { FAILURE_EXIT_CODE, runCommandLine } from './run-command-line.ts';

export { runCommandLine };

/** Runs this process's command line, and exits without waiting for idle sockets. */
export function main(): void {
  // If the event loop empties before the command has finished, Node exits with this code and not
  // with 0.
  process.exitCode = FAILURE_EXIT_CODE;
  void runCommandLine(process.argv.slice(2), process.env, { isTerminal, write }).then(process.exit);
}

/** Calls `fstatSync` first, because loading `node:tty` takes longer than some commands. */
function isTerminal(descriptor: number): boolean {
  return fstatSync(descriptor).isCharacterDevice() && isatty(descriptor);
}

/** Writes synchronously, so that nothing is lost at exit. A closed pipe is not an error. */
function write(descriptor: number, text: string | Buffer): void {
  const bytes = Buffer.from(text);
  for (let offset = 0; offset < bytes.length;) {
    try {
      offset += writeSync(descriptor, bytes, offset);
    } catch (error) {
      if (getErrorCode(error) === 'EPIPE') return;
      if (getErrorCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
