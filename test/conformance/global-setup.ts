// Runs once before the workers start, so that no two workers write to one installation or cache.
import { execFileSync } from 'node:child_process';
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installPeer } from '../../scripts/bench/peers.ts';
import { findOnPath } from '../../scripts/bench/programs.ts';
import { buildInvocation, getIsolationPrefix } from './invocation.ts';
import { PROGRAM_NAMES } from './programs.ts';

/** Starts `program` once, so that it extracts itself into `cacheDirectory`. */
function warmCache(program, cacheDirectory) {
  using home = mkdtempDisposableSync(join(tmpdir(), 'skillyard-test-'));
  const directory = { root: home.path, env: { HOME: home.path, PATH: process.env.PATH } };
  execFileSync(...buildInvocation(program, ['--version'], directory, { cacheDirectory }));
}

export default function setUpPrograms(project) {
  // Fails before the download if the system cannot isolate the agents.
  getIsolationPrefix();
  // OpenCode and pi would download `rg`. Gemini CLI would use `git grep`, which skips ignored
  // files.
  if (findOnPath('rg').length === 0)
    throw new Error('The conformance tests require `rg` (ripgrep) on PATH.');

  for (const program of PROGRAM_NAMES) installPeer(program);
  const cache = mkdtempDisposableSync(join(tmpdir(), 'skillyard-conformance-'));
  warmCache('copilot', cache.path);
  project.provide('cacheDirectory', cache.path);
  return cache.remove;
}
