import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, vi } from 'vitest';
import { cliPath, getErrorCode, runProgram } from './sandbox.ts';

const quoteShellWord = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/** `script` on other systems takes different arguments from the util-linux version. */
export const hasTerminal = process.platform === 'linux';

/** Runs the built CLI in a directory on a real pseudo-terminal, which `script` provides. */
export function runOnTerminal({ root, env, columns }, ...args) {
  const resize = columns ? `stty cols ${columns}; ` : '';
  const command = `${resize}exec ${[process.execPath, cliPath, ...args].map(quoteShellWord).join(' ')}`;
  const run = runProgram('script', ['--quiet', '--return', '--command', command, '/dev/null'], {
    cwd: root,
    env: { ...env, TERM: 'xterm', SHELL: '/bin/sh' },
    stdio: 'pipe',
  });
  onTestFinished(() => void run.child.kill());
  let rawOutput = '';
  let consumedLength = 0;
  run.child.stdout.on('data', (text) => {
    rawOutput += text;
  });
  return {
    /** Waits for `text`, and returns the output since the last wait, without ANSI escapes. */
    async waitFor(text) {
      const getNewOutput = () => stripVTControlCharacters(rawOutput.slice(consumedLength));
      await vi.waitFor(() => expect(getNewOutput()).toContain(text), {
        timeout: 20_000,
        interval: 10,
      });
      const screen = getNewOutput();
      consumedLength = rawOutput.length;
      return screen;
    },
    press: (keys) => void run.child.stdin.write(keys),
    /** Resolves with `{ code, errorCode, stdout }`. `stdout` is the terminal's entire output. */
    finished: run.then((result) => ({
      ...result,
      errorCode: getErrorCode(stripVTControlCharacters(result.stdout)),
    })),
  };
}
