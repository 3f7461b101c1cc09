import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { prefixPaths } from './support/plugin.ts';
import { createSandbox } from './support/sandbox.ts';
import { buildSkillsInDirectory, buildSkillText } from './support/skills.ts';
import { hasTerminal, runOnTerminal } from './support/terminal.ts';

const [ENTER, ESCAPE, DOWN, CTRL_A, CTRL_C, CTRL_D, CTRL_U] = [
  '\r',
  '\x1b',
  '\x1b[B',
  '\x01',
  '\x03',
  '\x04',
  '\x15',
];
const listSkillNames = (directory) => Object.keys(directory.readVisibleSkills());
const taskNames = Array.from({ length: 20 }, (_, index) => `task-${index}`);
const collection = {
  ...buildSkillsInDirectory('skills', 'grilling', ...taskNames),
  'skills/grill-me/SKILL.md': buildSkillText('grill-me', 'Run a `/grilling` session.'),
  'skills/grill-me/scripts/go.sh': '#!/bin/sh\n',
};

async function createKitFixture(files = collection) {
  const fixture = await createSandbox();
  fixture.registry.publish('kit', '1.0.0', files);
  return fixture;
}

/** Runs the CLI with `args` on a terminal, and presses each step's keys after its text appears. */
async function runInteractively(project, args, ...steps) {
  const terminal = runOnTerminal(project, ...args);
  for (const [text, keys] of steps) {
    await terminal.waitFor(text);
    terminal.press(keys);
  }
  return terminal.finished;
}

describe.runIf(hasTerminal)('the picker', () => {
  test('searches, shows the token count, suggests a called skill, and later lists the remaining skills', async () => {
    const { project, registry } = await createKitFixture();
    const { tokens } = (await project.json('info', 'kit')).skills[0];
    const { code, stdout } = await runInteractively(
      project,
      ['add', 'kit'],
      ['Esc cancel', ENTER],
      ['Pick with Space', 'grill-m '],
      [`1 picked, about ${tokens.catalog} tokens`, `${CTRL_U}task-7 ${ENTER}`],
      ['No, only what I picked', ENTER],
    );
    expect(stdout).toContain('Has scripts: scripts/go.sh');
    expect(stdout).toContain('grill-me calls grilling');
    expect([code, listSkillNames(project)]).toEqual([0, ['grill-me', 'grilling', 'task-7']]);

    registry.publish('kit', '1.1.0', collection);
    await runInteractively(project, ['add', 'kit'], ['19 more skills', `task-1 ${ENTER}`]);
    expect(project.readJson('skillyard.json').extensions.kit).toEqual({
      source: '^1.0.0',
      skills: ['grill-me', 'grilling', 'task-1', 'task-7'],
    });
  });

  test('a called skill can be declined', async () => {
    const { project } = await createKitFixture();
    await runInteractively(
      project,
      ['add', 'kit'],
      ['Esc cancel', ` ${ENTER}`],
      ['No, only what I picked', DOWN + ENTER],
    );
    expect(listSkillNames(project)).toEqual(['grill-me']);
  });

  test('selecting every skill is equivalent to add without --skill', async () => {
    const { project } = await createKitFixture();
    await runInteractively(project, ['add', 'kit'], ['Esc cancel', CTRL_A + ENTER]);
    expect(project.readJson('skillyard.json').extensions.kit).toBe('^1.0.0');
    expect(listSkillNames(project)).toHaveLength(22);
  });

  test("selecting a plugin heading of a marketplace selects the plugin's skills", async () => {
    const { project } = await createSandbox();
    const plugins = ['chat', 'mail'].map((name) => ({ name, source: `./${name}` }));
    project.write(
      prefixPaths('kit', {
        '.claude-plugin/marketplace.json': JSON.stringify({ plugins }),
        ...buildSkillsInDirectory('chat/skills', 'talk', 'listen'),
        ...buildSkillsInDirectory('mail/skills', 'send'),
      }),
    );
    await runInteractively(project, ['add', './kit'], ['mail (1)', ` ${ENTER}`]);
    expect(listSkillNames(project)).toEqual(['listen', 'talk']);
  });

  test.each([ESCAPE, CTRL_C, CTRL_D])('cancelling with %j changes nothing', async (key) => {
    const { project } = await createKitFixture();
    const { code, stdout } = await runInteractively(
      project,
      ['add', 'kit'],
      ['Esc cancel', ' '],
      ['1 picked', key],
    );
    expect([code, readdirSync(project.root)]).toEqual([1, ['.git']]);
    expect(stdout).toContain('Cancelled.');
  });

  test('is skipped with --yes, with --json, without a terminal, or for a small collection', async () => {
    const { project, registry } = await createKitFixture();
    registry.publish('few', '1.0.0', buildSkillsInDirectory('skills', 'a', 'b'));
    expect((await project.json('add', 'kit', '--dry-run')).skills).toBe(22);
    for (const args of [['kit', '--json', '--dry-run'], ['kit', '--yes'], ['few']])
      expect((await runInteractively(project, ['add', ...args])).code).toBe(0);
    expect(listSkillNames(project)).toHaveLength(24);
  });

  test("a skill's text cannot control the terminal or forge a line", async () => {
    const description = '"Red \\e]0;title\\a \\e[2J\\n> [x] forged"';
    const { project } = await createKitFixture({
      ...collection,
      'skills/a/SKILL.md': buildSkillText('a', 'Do.', { description }),
    });
    const { stdout } = await runInteractively(project, ['add', 'kit'], ['Esc cancel', CTRL_C]);
    expect(stdout).toContain('\\u001b[2J');
    for (const rawSequence of ['\x1b]', '\x1b[2J', '\x07', '\n> [x] forged'])
      expect(stdout).not.toContain(rawSequence);
  });
});

describe.runIf(hasTerminal)('other prompts', () => {
  test('update prompts before it continues without a selected skill', async () => {
    const { project, registry } = await createKitFixture(
      buildSkillsInDirectory('skills', 'a', 'b'),
    );
    await project.ok('add', 'kit', '--skill', 'a,b');
    registry.publish('kit', '1.1.0', buildSkillsInDirectory('skills', 'a'));
    expect(await runInteractively(project, ['update'], ['missing skills?', 'n'])).toMatchObject({
      code: 1,
      errorCode: 'not-confirmed',
    });
    expect(listSkillNames(project)).toEqual(['a', 'b']);
    await runInteractively(project, ['update'], ['missing skills?', 'y']);
    expect(listSkillNames(project)).toEqual(['a']);
  });

  test('resolve prompts for each conflict, prompts again if a name is in use, and can be cancelled', async () => {
    const { project, registry } = await createSandbox();
    for (const name of ['one', 'two']) {
      registry.publish(name, '1.0.0', {
        'skills/deploy/SKILL.md': buildSkillText('deploy', `Deploy ${name}.`),
        'skills/review/SKILL.md': buildSkillText('review', `Review ${name}.`),
      });
    }
    project.write({ 'skillyard.json': '{ "extensions": { "one": "1", "two": "1" } }' });
    await project.ok('install');
    const originalManifest = project.read('skillyard.json');
    expect(
      await runInteractively(project, ['resolve'], ['Leave it for now', CTRL_C]),
    ).toMatchObject({
      code: 1,
      errorCode: 'cancelled',
    });
    expect(project.read('skillyard.json')).toBe(originalManifest);

    const renameTwoKeys = DOWN.repeat(3) + ENTER;
    const { code, stdout } = await runInteractively(
      project,
      ['resolve'],
      ['Leave it for now', DOWN + ENTER],
      ['What about "review"?', renameTwoKeys],
      ['Its new name', `${CTRL_U}deploy${ENTER}`],
      ['Leave it for now', renameTwoKeys],
      ['Its new name', ENTER],
    );
    expect(stdout).toContain('+Deploy two.');
    expect(stdout).toContain('name-taken');
    expect([code, project.readVisibleSkills()]).toEqual([
      0,
      {
        deploy: expect.stringContaining('Deploy two.'),
        review: expect.stringContaining('Review one.'),
        'two-review': expect.stringContaining('Review two.'),
      },
    ]);
  });
});
