import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { checkoutRoot } from '../checkout.ts';
import { type CommandLine, npmCommand } from './programs.ts';

interface Peer {
  package: string;
  version: string;
  /**
   * The native executable in the platform package, called directly because install scripts are
   * disabled.
   */
  native?: string;
}

const platformId = `${process.platform}-${process.arch}`;

/**
 * A native agent is installed from its platform's package. Its main package would also download
 * builds for other CPUs, or JavaScript dependencies that the executable does not load.
 */
export const PEERS = {
  skills: { package: 'skills', version: '1.12.2' },
  'skills-npm': { package: 'skills-npm', version: '4.2.0' },
  openskills: { package: 'openskills', version: '1.5.0' },
  pnpm: { package: 'pnpm', version: '12.32.0', native: `@pnpm/exe.${platformId}/pnpm` },
  verdaccio: { package: 'verdaccio', version: '6.10.4' },
  claude: {
    package: `@anthropic-ai/claude-code-${platformId}`,
    version: '2.1.361',
    native: `@anthropic-ai/claude-code-${platformId}/claude`,
  },
  codex: { package: '@openai/codex', version: '0.182.0' },
  gemini: { package: '@google/gemini-cli', version: '0.72.0' },
  copilot: {
    package: `@github/copilot-${platformId}`,
    version: '1.0.102',
    native: `@github/copilot-${platformId}/copilot`,
  },
  opencode: {
    package: `opencode-${platformId}`,
    version: '1.19.6',
    native: `opencode-${platformId}/bin/opencode`,
  },
  opencode2: {
    package: `@opencode/cli-${platformId}`,
    version: '2.2.5',
    native: `@opencode/cli-${platformId}/bin/opencode`,
  },
  pi: { package: '@earendil-works/pi-coding-agent', version: '1.12.0' },
  cline: {
    package: `@cline/cli-${platformId}`,
    version: '3.0.76',
    native: `@cline/cli-${platformId}/bin/cline`,
  },
} satisfies Record<string, Peer>;

export type PeerName = keyof typeof PEERS;

/** The directory that caches downloads between runs. */
export const cacheDirectory = resolve(
  process.env.SKILLYARD_BENCH_CACHE ?? join(checkoutRoot, 'node_modules/.cache/bench'),
);

/**
 * Returns the cache directory `name`. `populate` creates its contents, and is not called again
 * after it succeeds.
 */
function getCachedDirectory(
  name: string,
  populate: (runNpm: (...args: string[]) => void) => void,
): string {
  const directory = join(cacheDirectory, name);
  const markerPath = join(directory, '.installed');
  if (existsSync(markerPath)) return directory;
  console.error(`Downloading ${name} into ${cacheDirectory}`);
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, 'package.json'), '{"private":true}');
  populate((...args) => {
    const flags = ['--prefix', directory, '--ignore-scripts', '--loglevel=error'];
    execFileSync(process.execPath, [...npmCommand.slice(1), ...args, ...flags], {
      cwd: directory,
      stdio: ['ignore', 'ignore', 'inherit'],
    });
  });
  writeFileSync(markerPath, '');
  return directory;
}

/** Installs a peer at its pinned version, with scripts disabled. Returns its `node_modules`. */
export function installPeer(name: PeerName): string {
  const peer: Peer = PEERS[name];
  const directory = getCachedDirectory(`${name}-${peer.version}`, (runNpm) =>
    runNpm('install', '--save-exact', `${peer.package}@${peer.version}`),
  );
  return join(directory, 'node_modules');
}

/** Installs a peer, and returns the command line that starts it. */
export function getPeerCommand(name: PeerName): CommandLine {
  const { native }: Peer = PEERS[name];
  const modulesDirectory = installPeer(name);
  return native
    ? [join(modulesDirectory, native)]
    : [process.execPath, join(modulesDirectory, '.bin', name)];
}

/** Downloads an unscoped package from the user's registry. Returns the path of its tarball. */
export function downloadTarball(name: string, version: string): string {
  const directory = getCachedDirectory(`${name}-${version}`, (runNpm) =>
    runNpm('pack', `${name}@${version}`),
  );
  return join(directory, `${name}-${version}.tgz`);
}
