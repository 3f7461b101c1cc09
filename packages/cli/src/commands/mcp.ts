import { once } from 'node:events';
import packageJson from '../../../../package.json' with { type: 'json' };
import type { Command } from '../command.ts';
import { HOST_OPTIONS, type HostOptions, toContextOptions } from '../host-options.ts';
import { waitForSignal } from '../signals.ts';

const SHUTDOWN_TIMEOUT_MS = 1500;

export const command: Command<HostOptions, void> = {
  options: HOST_OPTIONS,
  getContextOptions: toContextOptions,
  examples: ['mcp', 'mcp -g', 'mcp --only review,deploy'],
  async run(invocation) {
    const { PassThrough } = await import('node:stream');
    const { openServedSkills } = await import('../open-served-skills.ts');
    const { serveMcp } = await import('@skillyard/server/mcp/serve');
    const skills = await openServedSkills(invocation);
    if (invocation.terminal.isInteractive)
      invocation.terminal.err('Waiting for MCP messages. Ctrl-C stops.');
    // The SDK drops pending requests when its input ends, so the end of stdin is not propagated.
    const input = process.stdin.pipe(new PassThrough(), { end: false });
    const stopWatching = serveMcp(skills, packageJson.version, input, process.stdout);
    const drained = once(process.stdin, 'end').then(() => {
      stopWatching();
      // Wait for pending requests with a timeout: an idle Redis connection would keep the process
      // alive.
      return new Promise((resolve) => {
        process.once('beforeExit', resolve);
        setTimeout(resolve, SHUTDOWN_TIMEOUT_MS).unref();
      });
    });
    await Promise.race([drained, waitForSignal()]);
  },
  printResult() {},
};
