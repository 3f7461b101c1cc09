import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { createTempDirectory } from './sandbox.ts';

export const hasRedis = spawnSync('redis-server', ['--version']).status === 0;

/** Creates a Redis server dedicated to one test, which may kill it. */
export async function createDedicatedRedis() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const flags = `--bind 127.0.0.1 --port ${port} --appendonly yes --requirepass hunter2`.split(' ');
  const cwd = createTempDirectory();
  let child = null;
  onTestFinished(() => void child?.kill('SIGKILL'));
  return {
    url: `redis://:hunter2@127.0.0.1:${port}`,
    signal: (name) => child.kill(name),
    kill: () => child.kill('SIGKILL') && once(child, 'exit'),
    start() {
      child = spawn('redis-server', flags, { cwd });
      return new Promise((resolve) => {
        child.stdout.on('data', (text) => text.includes('Ready to accept') && resolve());
      });
    },
  };
}
