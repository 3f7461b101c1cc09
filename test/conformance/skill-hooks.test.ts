// A hook that a skill declares runs in Claude Code only with consent.
import { expect, test } from 'vitest';
import { buildHookFiles, prefixPaths } from '../support/plugin.ts';
import { createSandbox } from '../support/sandbox.ts';
import { getHookSyntaxVariants } from '../support/skill-declarations.ts';
import { buildSkillText } from '../support/skills.ts';
import { DRIVERS } from './drivers.ts';
import { startAgent } from './model.ts';
import { setUpAgent } from './servers-calls.ts';

const SYNTAX_VARIANTS = Object.keys(getHookSyntaxVariants('', ''));
const getCommand = (name) => `echo ${name} >> $HOME/runs`;

/** One skill for each header syntax variant, and one with all the files of a plugin. */
const FILES = {
  ...Object.fromEntries(
    SYNTAX_VARIANTS.map((name) => [
      `skills/${name}/SKILL.md`,
      getHookSyntaxVariants(name, getCommand(name))[name],
    ]),
  ),
  ...prefixPaths('skills/nested-plugin', {
    'SKILL.md': buildSkillText('nested-plugin'),
    '.claude-plugin/plugin.json': '{ "name": "nested-plugin" }',
    'plugin.json': JSON.stringify({
      $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json',
      name: 'nested-plugin',
    }),
    ...buildHookFiles(getCommand('nested-plugin')),
  }),
};

/** Loads every skill in Claude Code, calls a tool, and returns the skills whose hooks ran. */
async function findHookRuns(user) {
  user.home.write({ runs: '' });
  const agent = await startAgent('claude', user);
  for (const name of SYNTAX_VARIANTS) await agent.call(DRIVERS.claude.load(name));
  await agent.call(DRIVERS.claude.shell('true'));
  await agent.end();
  return [...new Set(user.home.read('runs').split('\n').filter(Boolean))].sort();
}

test('Claude Code runs the hooks of the unmodified skills', async () => {
  const user = await createSandbox();
  setUpAgent('claude', user);
  user.project.write(prefixPaths('.claude', FILES));
  const skillNames = await findHookRuns(user);
  expect(skillNames).toEqual(expect.arrayContaining(['plain', 'merge-list', 'nested-plugin']));
});

test('Claude Code runs the hooks of installed skills only while they are allowed', async () => {
  const user = await createSandbox();
  const { project, registry } = user;
  setUpAgent('claude', user);
  registry.publish('kit', '1.0.0', FILES);
  await project.ok('add', 'kit', '--yes');
  expect(await findHookRuns(user)).toEqual([]);

  await project.ok('add', 'kit', '--allow', 'hooks');
  const skillNames = await findHookRuns(user);
  expect(skillNames).toEqual(expect.arrayContaining(['plain', 'merge-list']));

  const manifest = { ...project.readJson('skillyard.json'), policy: { forbiddenKinds: ['hooks'] } };
  project.write({ 'skillyard.json': JSON.stringify(manifest) });
  await project.ok('install');
  expect(await findHookRuns(user)).toEqual([]);
});
