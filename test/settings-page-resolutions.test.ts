import { describe, expect, test } from 'vitest';
import { openProject } from '../packages/core/src/index.ts';
import { chromiumPath } from './support/browser.ts';
import {
  buildHookFiles,
  buildPluginFiles,
  buildSubagentFiles,
  readClaudePluginManifest,
} from './support/plugin.ts';
import { createSandbox } from './support/sandbox.ts';
import {
  buildConflictingExtensions,
  editManifest,
  installAll,
  openSettings,
  waitUntil,
} from './support/settings-page.ts';
import { buildSkillsInDirectory } from './support/skills.ts';

const readResolutions = (project) => project.readJson('skillyard.json').resolutions;
const createSkillWithScript = (name) => ({
  ...buildSkillsInDirectory('skills', name),
  [`skills/${name}/scripts/go.sh`]: '#!/bin/sh\n',
});

describe.skipIf(!chromiumPath)('recording a resolution on the settings page', () => {
  test('each resolution is confirmed, listed, and can be removed, in either manifest', async () => {
    const fixture = await createSandbox();
    const { project, registry } = fixture;
    await installAll(fixture, buildConflictingExtensions('a', 'b'));
    for (const [name, files] of Object.entries(buildConflictingExtensions('g')))
      registry.publish(`global-${name}`, '1.0.0', files);
    await project.ok('add', '-g', 'global-one', 'global-two');
    const { page, locateCandidate, readTexts, choose, dialog } = await openSettings(
      project,
      'conflicts',
    );
    await locateCandidate('a', 'two').getByRole('button', { name: 'Exclude' }).click();
    expect(await dialog.innerText()).toMatch(/^Exclude "a" of two\?\s+This changes skillyard.json/);
    await page.keyboard.press('Escape');
    await page.locator('main:not(.busy)').waitFor();
    expect(readResolutions(project)).toBeUndefined();

    await choose(locateCandidate('a', 'two'), 'Exclude');
    expect(await readTexts('#messages p')).toContain('"a" of two is excluded.');
    await choose(locateCandidate('b', 'two'), 'Rename');
    await page.locator('#choices-tab').click();
    await waitUntil(() => readTexts('.choice p')).toEqual([
      'The one from two is excluded.',
      'The one from two is renamed to "b-two".',
      'global-one gets the name.',
    ]);
    const library = openProject({ cwd: project.root, home: project.env.HOME, env: project.env });
    expect(await library.choices()).toMatchObject([
      { name: 'a', exclude: ['two'] },
      { name: 'b', rename: { two: 'b-two' } },
      { name: 'g', use: 'global-one', isGlobal: true },
    ]);
    for (const name of ['a', 'b', 'g']) await choose(page, `Remove the resolution for ${name}`);
    await page.getByText('No resolution is recorded.').waitFor();
    expect([await readTexts('#open-count'), await library.choices()]).toEqual([['3'], []]);
    expect(Object.keys(project.readVisibleSkills())).toEqual(['a', 'b']);
  });

  test("a resolution for a local extension is not written to the team's manifest", async () => {
    const fixture = await createSandbox();
    const { project, registry } = fixture;
    await installAll(fixture, { team: buildPluginFiles('team', buildSubagentFiles('r', 'Ours.')) });
    registry.publish(
      'mine',
      '1.0.0',
      buildPluginFiles('mine', buildSubagentFiles('r', 'Mine.'), buildHookFiles('echo mine')),
    );
    await project.ok('add', '--local', 'mine');
    const teamManifest = project.read('skillyard.json');
    const { page, locateCandidate, choose, readTexts } = await openSettings(project, 'conflicts');
    await choose(locateCandidate('subagent:r', 'mine'), 'Rename');
    expect(project.read('.claude/agents/r-mine.md')).toContain('Mine.');
    await page.locator('#parts-tab').click();
    expect(await page.locator('[data-part="hook:mine"]').innerText()).toMatch(
      /"mine" in skillyard.local.json.*skillyard install$/,
    );
    await page.getByRole('switch', { name: 'Enable subagent:r-mine' }).click();
    await waitUntil(() => project.exists('.claude/agents/r-mine.md')).toBe(false);
    await page.locator('#choices-tab').click();
    await waitUntil(() => readTexts('.choice small')).toEqual(['skillyard.local.json']);
    await choose(page, 'Remove');
    await page.getByText('No resolution is recorded.').waitFor();
    expect([project.read('skillyard.json'), await readTexts('#messages .bad')]).toEqual([
      teamManifest,
      [],
    ]);
  });

  test('a double click resolves only one conflict, even if the layout shifts', async () => {
    const fixture = await createSandbox();
    await installAll(fixture, buildConflictingExtensions('a', 'b'));
    const { page, locateCandidate, dialog, readTexts } = await openSettings(
      fixture.project,
      'conflicts',
    );
    const getExcludeButton = (name) =>
      locateCandidate(name, 'two').getByRole('button', { name: 'Exclude' });
    /** Sends only the second click of a double click, to the element that is now under the pointer. */
    async function sendSecondClick(button) {
      await button.hover();
      await page.mouse.down({ clickCount: 2 });
      await page.mouse.up({ clickCount: 2 });
    }
    await getExcludeButton('a').dblclick();
    await sendSecondClick(dialog.locator('.primary'));
    expect(await dialog.isVisible()).toBe(true);
    await dialog.locator('.primary').dblclick();
    await page.locator('main:not(.busy)').waitFor();
    await waitUntil(() => readTexts('.conflict h2')).toEqual(['b']);
    await sendSecondClick(getExcludeButton('b'));
    expect(await page.locator('.busy').count()).toBe(0);
    expect(readResolutions(fixture.project)).toEqual({ a: { exclude: ['two'] } });
  });

  test('additional installs and programs are previewed, and previewed again if they change', async () => {
    const fixture = await createSandbox();
    const { project, registry } = fixture;
    await installAll(fixture, {
      ...buildConflictingExtensions('a'),
      kit: buildPluginFiles('kit', buildHookFiles('echo hello')),
    });
    for (const name of ['late', 'later'])
      registry.publish(name, '1.0.0', createSkillWithScript(name));
    const addManifestExtensions = (extraExtensions) =>
      editManifest(project, ({ extensions }) => Object.assign(extensions, extraExtensions));
    addManifestExtensions({ late: '1.0.0' });
    const { locateCandidate, dialog, confirm, readTexts } = await openSettings(
      project,
      'conflicts',
    );
    await locateCandidate('a', 'two').getByRole('button', { name: 'Use this one' }).click();
    expect(await dialog.innerText()).toMatch(/This also installs late 1.0.0.*scripts\/go.sh/s);

    addManifestExtensions({ later: '1.0.0', kit: { source: '1.0.0', allow: ['hooks'] } });
    await dialog.locator('.primary').click();
    await dialog.getByText('This also installs later 1.0.0').waitFor();
    expect(await dialog.innerText()).toMatch(/hook:kit of kit goes to Claude Code.*echo hello/s);
    expect([Object.keys(project.readVisibleSkills()), readClaudePluginManifest(project)]).toEqual([
      ['a'],
      undefined,
    ]);
    await confirm();
    expect(Object.keys(project.readVisibleSkills())).toEqual(['a', 'late', 'later']);
    expect(await readTexts('#messages p')).toContain('This also installs late 1.0.0.');
  });

  test('a resolution that requires approval is previewed, and cannot be confirmed', async () => {
    const fixture = await createSandbox();
    const { project, registry } = fixture;
    await installAll(fixture, buildConflictingExtensions('a'));
    registry.publish('one', '2.0.0', createSkillWithScript('a'));
    editManifest(project, ({ extensions }) => Object.assign(extensions, { one: '2.0.0' }));
    const { locateCandidate, dialog } = await openSettings(project, 'conflicts');
    await locateCandidate('a', 'two').getByRole('button', { name: 'Use this one' }).click();
    expect(await dialog.innerText()).toMatch(
      /moves one from 1.0.0 to 2.0.0.*scripts\/go.sh.*needs an approval/s,
    );
    expect(await dialog.getByRole('button').allTextContents()).toEqual(['Cancel']);
  });
});
