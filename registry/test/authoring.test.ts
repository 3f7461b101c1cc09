import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  cliPath,
  createTempDirectory,
  openTestDirectory,
  runProgram,
} from '../../test/support/sandbox.ts';
import { createNpmUserEnv, createRegistryFixture } from './support.ts';

test('an author publishes with skillyard, and a colleague finds and installs the skill', async () => {
  const { url, adaToken } = await createRegistryFixture();
  const env = createNpmUserEnv(url, adaToken);
  const author = openTestDirectory(createTempDirectory(), env);
  await author.ok('init', '@acme/kit', '--description', 'Use when releasing a zeppelin.');
  const kit = author.at('kit');
  kit.write({
    'skills/kit/SKILL.md': kit.read('skills/kit/SKILL.md').replace(/TODO.*/, 'Cast off.'),
    'skills/kit/scripts/go.sh': { data: '#!/bin/sh\n', mode: 0o755 },
  });
  await kit.withEnv(createNpmUserEnv(url)).fails('unauthorized', 'publish');
  await kit.ok('publish');
  await kit.fails('version-exists', 'publish');

  // The colleague's scope maps to another registry, so only a command with an explicit registry can
  // work.
  const colleague = openTestDirectory(createTempDirectory(), env);
  colleague.git('init', '-q');
  colleague.write({ '.npmrc': `@acme:registry=${url}/elsewhere/` });
  const { results } = await colleague.json('search', 'zeppelin', '--registry', url);
  expect(results).toMatchObject([{ name: 'kit', extension: { name: '@acme/kit' } }]);
  const [program, ...args] = results[0].install
    .split(' ')
    .flatMap((word) => (word === 'skillyard' ? [process.execPath, cliPath] : word));
  expect(await runProgram(program, args, { cwd: colleague.root, env })).toMatchObject({ code: 0 });
  expect(statSync(colleague.path('.claude/skills/kit/scripts/go.sh')).mode & 0o100).toBe(0o100);
});
