// The command line and environment of every agent process.
import { delimiter, dirname, join } from 'node:path';
import { getLoopbackOnlyPrefix } from '../../scripts/bench/isolation.ts';
import { getPeerCommand } from '../../scripts/bench/peers.ts';
import { PROGRAMS } from './programs.ts';

let isolationPrefix: readonly string[] | undefined;

/** Returns the command prefix that creates a network namespace. Throws if the system has none. */
export function getIsolationPrefix() {
  isolationPrefix ??= getLoopbackOnlyPrefix();
  if (isolationPrefix) return isolationPrefix;
  throw new Error(
    'The conformance tests run agents only in a network namespace, and `unshare --net ip link set lo up` failed. ' +
      'They require Linux with util-linux and iproute2, and either root or unprivileged user namespaces.',
  );
}

/**
 * Returns `[file, args, options]` for `spawn`, to run `program` in `directory` with loopback as its
 * only network. `wrapper` is a command prefix that runs inside the namespace.
 */
export function buildInvocation(program, args, directory, { cacheDirectory, wrapper = [] }) {
  const [file, ...rest] = [
    ...getIsolationPrefix(),
    ...wrapper,
    ...getPeerCommand(program),
    ...args,
  ];
  const env = {
    ...directory.env,
    ...PROGRAMS[program].getEnv?.(cacheDirectory),
    NODE_COMPILE_CACHE: join(cacheDirectory, 'node'),
    PATH: [dirname(process.execPath), directory.env.PATH].join(delimiter),
  };
  return [file, rest, { cwd: directory.root, env, timeout: 100_000 }];
}
