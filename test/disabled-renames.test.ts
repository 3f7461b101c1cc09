// A disabled item stays disabled under any name that the manifest's resolutions assign to it.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { commitAll } from './support/kit.ts';
import { buildMcpServerFiles, buildPluginFiles, buildSubagentFiles } from './support/plugin.ts';
import { createSandbox } from './support/sandbox.ts';
import { buildSkillText } from './support/skills.ts';

const IDS = ['lint', 'subagent:lint', 'mcp:lint'];

/** `kit` owns the name `lint` for each kind, and `other` is shadowed. */
async function createFixture(flags = []) {
  const fixture = await createSandbox();
  for (const name of ['kit', 'other']) {
    const files = buildPluginFiles(
      name,
      { 'skills/lint/SKILL.md': buildSkillText('lint', `From ${name}.`) },
      buildSubagentFiles('lint', `From ${name}.`),
      buildMcpServerFiles({ lint: { type: 'http', url: `https://${name}.invalid/` } }),
    );
    fixture.registry.publish(name, '1.0.0', files);
    fixture.project.write({ '.gemini/.keep': '' });
    await fixture.project.ok('add', name, '--allow', 'mcp', ...flags);
  }
  return fixture;
}

/** The enabled items of the kind of `id`, as `name (extension)`. */
async function listEnabledItems(project, id) {
  const { skills, parts } = await project.json('list');
  const items = id === 'lint' ? skills : parts.filter(({ kind }) => id.startsWith(`${kind}:`));
  return items.filter(({ enabled }) => enabled).map(({ name, origin }) => `${name} (${origin})`);
}

describe.each(IDS)('a disabled %s', (id) => {
  test('stays disabled when a renamed item reverts to its original name', async () => {
    const { project } = await createFixture();
    await project.ok('disable', id);
    await project.ok('resolve', id, '--from', 'other', '--as', 'x');
    expect(await listEnabledItems(project, id)).toEqual(['x (other)']);
    await project.ok('resolve', id, '--forget');
    expect(await listEnabledItems(project, id)).toEqual([]);
    const paths = ['.claude/skills/lint', '.claude/agents/lint.md', '.gemini/settings.json'];
    expect(project.exists(paths[IDS.indexOf(id)])).toBe(false);
  });

  test('stays disabled while shadowed, without disabling the item that owns the name', async () => {
    const { project } = await createFixture();
    await project.ok('resolve', id, '--from', 'other', '--as', 'x');
    await project.ok('disable', id.replace('lint', 'x'));
    await project.ok('resolve', id, '--forget');
    expect(await listEnabledItems(project, id)).toEqual(['lint (kit)']);
    await project.ok('resolve', id, '--from', 'other', '--as', 'y');
    expect(await listEnabledItems(project, id)).toEqual(['lint (kit)']);
    await project.ok('enable', id.replace('lint', 'y'));
    expect(await listEnabledItems(project, id)).toEqual(['lint (kit)', 'y (other)']);
  });
});

test.each([
  ['linked', false],
  ['vendored', true],
])('a skill stays disabled after a rename is pulled into a %s project', async (_, isVendored) => {
  const { project, clone } = await createFixture();
  if (isVendored) await project.ok('vendor');
  const teammate = clone({ newUser: true });
  await teammate.ok('install');
  await teammate.ok('disable', 'lint');
  await teammate.ok('disable', 'subagent:lint');
  await project.ok('resolve', 'lint', '--from', 'kit', '--as', 'x');
  commitAll(project);
  teammate.git('pull', '-q');
  for (const command of ['list', 'install', 'install', 'undo', 'undo']) {
    await teammate.ok(command);
    expect(await listEnabledItems(teammate, 'lint'), command).toEqual(['lint (other)']);
  }
});

test.each([
  ['project', [], false],
  ['vendored project', [], true],
  ['global layer', ['-g'], false],
])(
  'no sequence of resolutions in a %s enables a disabled item',
  { timeout: 120_000 },
  async (_, flags, isVendored) => {
    const stepArbitrary = fc.constantFrom(
      ...['kit', 'other'].flatMap((origin) => [
        ['--use', origin],
        ['--from', origin, '--as', 'x'],
        ['--from', origin, '--as', 'y'],
        ['--from', origin, '--as', 'lint'],
        ['--from', origin, '--exclude'],
      ]),
      ['--forget'],
      ['--forget'],
      ['undo'],
    );
    const sequenceArbitrary = fc.array(stepArbitrary, { minLength: 10, maxLength: 10 });
    const property = fc.asyncProperty(
      fc.constantFrom(...IDS),
      sequenceArbitrary,
      async (id, sequence) => {
        const { project } = await createFixture(flags);
        if (isVendored) await project.ok('vendor');
        await project.ok('disable', id, ...flags);
        // Ensures that `undo` never reverts the `disable` command.
        await project.ok('resolve', id, '--from', 'other', '--as', 'y', ...flags);
        for (const args of sequence) {
          // A step may be rejected, for example if the name is already in use.
          await project.invoke(...(args[0] === 'undo' ? args : ['resolve', id, ...args]), ...flags);
          expect((await listEnabledItems(project, id)).join()).not.toContain('(kit)');
        }
      },
    );
    await fc.assert(property, { numRuns: 4, seed: 7, endOnFailure: true });
  },
);
