import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, realpathSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { extractSync } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { createSandbox, repositoryRoot, runProgram } from './support/sandbox.ts';
import { buildSkillText } from './support/skills.ts';

const coreDirectory = join(repositoryRoot, 'packages/core');

/** Starts a mock model that makes one of `calls` per turn and records the requests. */
async function startMockModel(calls) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(await json(request));
    const [name, input] = calls[requests.length - 1] ?? [];
    const call = { id: `${requests.length}`, function: { name, arguments: JSON.stringify(input) } };
    const message = { role: 'assistant', content: 'Done.', tool_calls: name && [call] };
    response.end(JSON.stringify({ choices: [{ message }] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

test('the packed library installs, type-checks and runs the example outside the repository', async () => {
  const { base, project, registry } = await createSandbox();
  const npmOptions = { cwd: coreDirectory, encoding: 'utf8', stdio: 'pipe' } as const;
  const tarball = execFileSync(
    'npm',
    ['pack', '--silent', '--pack-destination', base],
    npmOptions,
  ).trim();
  const createModuleLink = (packageDirectory, name) => ({
    link: realpathSync(join(packageDirectory, 'node_modules', name)),
  });
  project.write({
    'package.json': '{ "type": "module" }',
    'node_modules/@skillyard/core/.keep': '',
    'node_modules/zod': createModuleLink(coreDirectory, 'zod'),
    'node_modules/@types/node': createModuleLink(repositoryRoot, '@types/node'),
    'agent-loop.mjs': readFileSync(join(repositoryRoot, 'examples/agent-loop.mjs')),
    'add.cjs': `const project = require('@skillyard/core').openProject();
      project.add('kit').then(({ skills }) => console.log(skills), ({ code }) => console.log(code));`,
    'typed.ts': `import { openProject } from '@skillyard/core';
      const { skills } = await openProject().list();
      // @ts-expect-error
      const wrong: number = skills[0].name;`,
  });
  const cwd = project.path('node_modules/@skillyard/core');
  extractSync({ file: join(base, tarball), cwd, strip: 1 });
  expect(Object.keys(project.readJson(join(cwd, 'package.json')).dependencies)).toEqual(['zod']);
  expect(project.read(join(cwd, 'dist/THIRD-PARTY-LICENSES.txt'))).toContain('gray-matter@');
  const runNode = (args, env = {}) =>
    runProgram(process.execPath, args, { cwd: project.root, env: { ...project.env, ...env } });

  const tsc = join(repositoryRoot, 'node_modules/typescript/bin/tsc');
  const flags = '--strict --noEmit --checkJs --module nodenext --types node'.split(' ');
  expect(await runNode([tsc, ...flags, 'typed.ts', 'agent-loop.mjs'])).toMatchObject({
    stdout: '',
    code: 0,
  });

  registry.publish('kit', '1.0.0', {
    'skills/deploy/SKILL.md': buildSkillText('deploy', 'Read the list.'),
    'skills/deploy/references/list.md': 'Tests pass.',
  });
  const redisEnv = { SKILLYARD_REDIS_URL: `redis://${registry.host}` };
  expect((await runNode(['add.cjs'], redisEnv)).stdout).toBe('no-redis-client\n');
  expect((await runNode(['add.cjs'])).stdout).toBe('1\n');
  expect((await runNode(['agent-loop.mjs', 'Deploy it'])).stdout).toContain('Read the list.');

  const model = await startMockModel([
    ['SearchSkills', { query: 'deployment' }],
    ['LoadSkill', { skill_name: 'DEPLOY' }],
    ['ReadSkillFile', { skill_name: 'deploy', path: 'references/list.md' }],
  ]);
  const result = await runNode(['agent-loop.mjs', 'Ship it'], { MODEL_URL: model.url });
  expect(result).toMatchObject({ code: 0, stdout: 'Done.\n' });
  const sentMessages = model.requests.at(-1).messages.filter(({ role }) => role !== 'assistant');
  expect(sentMessages.map(({ role, content }) => `${role}: ${content}`)).toEqual([
    expect.stringMatching(/^system: .*- deploy \(deploy\): Use for deploy\.\n$/s),
    'user: Ship it',
    expect.stringMatching(/^tool: .*"name":"deploy"/),
    expect.stringMatching(/^tool: <loaded_skill>.*Read the list.*references\/list\.md$/s),
    'tool: Tests pass.',
  ]);
});
