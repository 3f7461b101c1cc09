import { cpSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox, openTestDirectory, runProgram } from '../support/sandbox.ts';
import { readFileTree, runWithFault } from './harness.ts';

const HOOKS_DIRECTORY = '.git/hooks';
const NODE_HOOK = { data: `#!${process.execPath}\nconsole.log('called');\n`, mode: 0o755 };

/** A repository with a hook of each type: one in another language, a symlink and a shell script. */
async function createRepository() {
  const { project, base } = await createSandbox();
  project.remove(HOOKS_DIRECTORY);
  project.write({
    'skillyard.json': '{}',
    'tools/hook.js': NODE_HOOK,
    [`${HOOKS_DIRECTORY}/post-checkout`]: NODE_HOOK,
    [`${HOOKS_DIRECTORY}/post-merge`]: { link: '../../tools/hook.js' },
    [`${HOOKS_DIRECTORY}/post-rewrite`]: { data: '#!/bin/sh\necho called\n', mode: 0o755 },
  });
  let copyCount = 0;
  function copyRepository(source) {
    const root = join(base, `copy-${++copyCount}`);
    cpSync(source.root, root, { recursive: true, verbatimSymlinks: true });
    return openTestDirectory(root, project.env);
  }
  return { project, copyRepository };
}

const readHookFiles = (project) =>
  Object.entries(readFileTree(project.path('.git'))).filter(([path]) => path.startsWith('hooks'));

async function expectHooksCalled({ path, root, env }) {
  for (const name of ['post-checkout', 'post-merge', 'post-rewrite']) {
    const { stdout } = await runProgram(path(`${HOOKS_DIRECTORY}/${name}`), [], { cwd: root, env });
    expect(stdout, name).toBe('called\n');
  }
}

test.each([
  ['setup', []],
  ['setup --off', ['--off']],
])(
  '%s killed at any step is finished or rolled back by the next run',
  async (_, flags) => {
    const { project, copyRepository } = await createRepository();
    const originalHooks = readHookFiles(project);
    if (flags.length > 0) await project.ok('setup');

    let stepNumber = 1;
    for (; ; stepNumber++) {
      const killedRepository = copyRepository(project);
      const injectedFault = { action: 'kill', match: 'hooks', at: stepNumber };
      const { signal } = await runWithFault(killedRepository, injectedFault, ['setup', ...flags]);
      if (signal !== 'SIGKILL') break;
      await expectHooksCalled(killedRepository);

      const recoveredRepository = copyRepository(killedRepository);
      await recoveredRepository.ok('setup');
      await expectHooksCalled(recoveredRepository);
      expect((await recoveredRepository.json('setup')).changed).toBe(false);
      for (const repository of [recoveredRepository, killedRepository]) {
        await repository.ok('setup', '--off');
        expect(readHookFiles(repository), `step ${stepNumber}`).toEqual(originalHooks);
      }
    }
    expect(stepNumber).toBeGreaterThan(5);
  },
  180_000,
);

test.each([
  ['is missing', undefined],
  ['does not call it', '#!/bin/sh\n# Made by skillyard setup.\n'],
])(
  'a hook that was moved to the backup directory is recovered when its wrapper %s',
  async (_, wrapper) => {
    const { project, copyRepository } = await createRepository();
    const originalHooks = readHookFiles(project);
    const hook = `${HOOKS_DIRECTORY}/post-checkout`;
    project.at(`${HOOKS_DIRECTORY}.before-skillyard`);
    renameSync(
      project.path(hook),
      project.path(`${HOOKS_DIRECTORY}.before-skillyard/post-checkout`),
    );
    if (wrapper) project.write({ [hook]: { data: wrapper, mode: 0o755 } });

    const recoveredRepository = copyRepository(project);
    await recoveredRepository.ok('setup');
    await expectHooksCalled(recoveredRepository);
    for (const repository of wrapper ? [recoveredRepository] : [recoveredRepository, project]) {
      await repository.ok('setup', '--off');
      expect(readHookFiles(repository)).toEqual(originalHooks);
    }
  },
);
