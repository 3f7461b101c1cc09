import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { computeDigest } from '../../packages/core/src/base/files/blob.ts';
import { readText } from '../../packages/core/src/base/files/disk.ts';
import { builtRegistryPath } from '../checkout.ts';
import { type Extension, writeFiles } from './fixtures.ts';
import { createBenchDirectory, createBenchUserEnv, type Env } from './isolation.ts';
import type { CommandLine } from './programs.ts';
import { timeCommand } from './timing.ts';

export interface RegistryServer {
  url: string;
  /** The headers that authenticate a request. */
  headers: Record<string, string>;
  /** Returns the peak resident memory in MB, or undefined if the OS does not report it. */
  getPeakMb(): number | undefined;
  stop(): Promise<unknown>;
}

async function findFreePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function startServerProcess(
  getCommand: (port: number) => CommandLine,
  cwd: string,
  env: Env,
) {
  const port = await findFreePort();
  const [program = '', ...args] = getCommand(port);
  const logFile = join(cwd, `${port}.log`);
  const logDescriptor = openSync(logFile, 'w');
  const child = spawn(program, args, { cwd, env, stdio: ['ignore', logDescriptor, logDescriptor] });
  process.on('exit', () => child.kill());
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/-/ping`).catch(() => undefined))) {
    if (child.exitCode !== null) throw new Error(readFileSync(logFile, 'utf8'));
    await sleep(100);
  }
  return {
    url,
    getPeakMb() {
      const peak = /VmHWM:\s*(\d+)/.exec(readText(`/proc/${child.pid}/status`) ?? '')?.[1];
      return peak ? (Number(peak) * 1024) / 1e6 : undefined;
    },
    stop: () => Promise.all([once(child, 'exit'), child.kill()]),
  };
}

/**
 * Starts Skillyard's registry with default settings, so it checks tokens, logs requests and counts
 * downloads.
 */
export async function startSkillyard(settings: Env) {
  const [cwd, env] = [createBenchDirectory(), { ...createBenchUserEnv(), ...settings }];
  const program = [process.execPath, builtRegistryPath];
  const runCommand = (...args: string[]) => timeCommand([...program, ...args], { cwd, env });
  const { stdout } = await runCommand('token', 'create', 'bench');
  const server = await startServerProcess(
    (port) => [...program, 'serve', '--port', `${port}`],
    cwd,
    env,
  );
  return { ...server, runCommand, headers: { authorization: `Bearer ${stdout.trim()}` } };
}

/** Starts Verdaccio in its fastest configuration: anonymous reads, no uplink and no request log. */
export async function startVerdaccio(command: CommandLine): Promise<RegistryServer> {
  const cwd = createBenchDirectory();
  const config = {
    storage: './storage',
    packages: { '**': { access: '$all', publish: '$all' } },
    web: { enable: false },
    log: { type: 'stdout', level: 'error' },
  };
  writeFiles(cwd, { 'config.yaml': JSON.stringify(config) });
  const getCommand = (port: number) => [...command, '-c', 'config.yaml', '-l', `127.0.0.1:${port}`];
  return {
    ...(await startServerProcess(getCommand, cwd, {
      ...createBenchUserEnv(),
      NODE_ENV: 'production',
    })),
    headers: {},
  };
}

export function publishExtension(
  server: RegistryServer,
  extension: Omit<Extension, 'skills'>,
): Promise<void> {
  return preparePublish(server, extension)();
}

/** Builds the request in advance, so that sending it does not block this process's measurements. */
export function preparePublish(server: RegistryServer, extension: Omit<Extension, 'skills'>) {
  const { name, version, tarball } = extension;
  const file = `${name}-${version}.tgz`;
  const dist = {
    integrity: computeDigest([tarball], 'sha512'),
    tarball: `${server.url}/${name}/-/${file}`,
  };
  const body = Buffer.from(
    JSON.stringify({
      name,
      'dist-tags': { latest: version },
      versions: { [version]: { name, version, dist } },
      _attachments: { [file]: { data: tarball.toString('base64'), length: tarball.length } },
    }),
  );
  return async function sendPublishRequest(): Promise<void> {
    const headers = { ...server.headers, 'content-type': 'application/json' };
    const response = await fetch(`${server.url}/${name}`, { method: 'PUT', headers, body });
    const responseText = await response.text();
    if (!response.ok) throw new Error(`${server.url} rejected ${file}: ${responseText}`);
  };
}
