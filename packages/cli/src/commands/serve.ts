import packageJson from '../../../../package.json' with { type: 'json' };
import type { ServeOutput } from '../api-types.ts';
import { type Command, createUsageError } from '../command.ts';
import { HOST_OPTIONS, type HostOptions, toContextOptions } from '../host-options.ts';
import { waitForSignal } from '../signals.ts';

interface Options extends HostOptions {
  port?: string;
  host?: string;
  allowHost?: string[];
}

export const command: Command<Options, void> = {
  options: [
    ['--port <port>', 'the port, 8080 by default; 0 selects a free port'],
    ['--host <address>', 'the address to listen on, 127.0.0.1 by default'],
    ['--allow-host <names...>', 'additional host names to accept in requests'],
    ...HOST_OPTIONS,
  ],
  getContextOptions: toContextOptions,
  examples: ['serve', 'serve --port 0 --json', 'serve --host 0.0.0.0 --allow-host skills.internal'],
  async run(invocation) {
    const { terminal, options } = invocation;
    const { port = '8080', host = '127.0.0.1', allowHost = [] } = options;
    if (!/^\d+$/.test(port) || Number(port) > 65_535) {
      throw createUsageError(`--port "${port}" is not a port.`, 'Pass a number from 0 to 65535.');
    }
    const { openServedSkills } = await import('../open-served-skills.ts');
    const { serveHttp } = await import('@skillyard/server/http/serve');
    const skills = await openServedSkills(invocation);
    const { url, page, token, isExposed, stop } = await serveHttp(skills, {
      host,
      port: Number(port),
      allowedHosts: allowHost,
      version: packageJson.version,
    });
    const signalPromise = waitForSignal();
    if (options.json) terminal.json({ url, page, token } satisfies ServeOutput);
    else
      terminal.out(`API:      ${url}\nSettings: ${page}\nToken:    ${token ?? 'SKILLYARD_TOKEN'}`);
    if (isExposed) terminal.err(`warning: ${host} is open to the network, without encryption.`);
    await signalPromise;
    await stop();
    await skills.close();
  },
  printResult() {},
};
