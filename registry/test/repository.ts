import { join } from 'node:path';
import { runProgram, writeFiles } from '../../test/support/sandbox.ts';
import { createRegistryFixture } from './support.ts';

/** Starts a registry, and creates a local git repository with one commit of `files`. */
export async function createRegistryWithRepository(files, ...serveArguments) {
  const registry = await createRegistryFixture(...serveArguments);
  const cwd = join(registry.base, 'repository');
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  const git = async (...args) =>
    (await runProgram('git', [...identity, ...args], { cwd, env: registry.env })).stdout.trim();
  async function commit(changedFiles) {
    writeFiles(cwd, changedFiles);
    for (const args of [['init'], ['add', '-A'], ['commit', '-m', 'Change']]) await git(...args);
    return git('rev-parse', 'HEAD');
  }
  const versions = async (name = '@acme/kit') =>
    Object.keys((await registry.ada.get(name)).body.versions);
  return {
    ...registry,
    git,
    commit,
    versions,
    head: await commit(files),
    source: `git+file://${cwd}`,
  };
}
