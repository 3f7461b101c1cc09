import { describe, expect, test } from 'vitest';
import { chromiumPath } from './support/browser.ts';
import { createSandbox } from './support/sandbox.ts';
import {
  buildConflictingExtensions,
  installAll,
  openSettings,
  waitUntil,
} from './support/settings-page.ts';
import { buildSkillText } from './support/skills.ts';

describe.skipIf(!chromiumPath)('conflicts on the settings page', () => {
  test('shows candidates side by side, and resolves by use, exclude and rename', async () => {
    const fixture = await createSandbox();
    const { project } = fixture;
    await installAll(fixture, buildConflictingExtensions('a', 'b', 'c'));
    const { page, locateCandidate, readTexts, choose } = await openSettings(project, 'conflicts', {
      colorScheme: 'dark',
    });
    const [leftBounds, rightBounds] = [
      await locateCandidate('a', 'one').boundingBox(),
      await locateCandidate('a', 'two').boundingBox(),
    ];
    expect([rightBounds.y === leftBounds.y, rightBounds.x > leftBounds.x]).toEqual([true, true]);
    expect(await readTexts('#open-count')).toEqual(['3']);
    await choose(locateCandidate('a', 'two'), 'Use this one');
    await page.getByText('Resolved', { exact: true }).waitFor();
    await choose(locateCandidate('b', 'one'), 'Exclude');
    await locateCandidate('b', 'one').waitFor({ state: 'detached' });
    await locateCandidate('c', 'two').getByRole('textbox').fill('a');
    await page.keyboard.press('Enter');
    await page.getByText('The name "a" is taken').waitFor();
    await locateCandidate('c', 'two').getByRole('textbox').fill('d');
    await choose(locateCandidate('c', 'two'), 'Rename');
    await waitUntil(() => readTexts('#open-count')).toEqual(['']);
    const bodies = Object.entries(project.readVisibleSkills()).map(
      ([name, text]) => name + text.slice(-4, -1),
    );
    expect(bodies).toEqual(['atwo', 'btwo', 'cone', 'dtwo']);
    await project.ok('check');
  });

  test("a conflict whose shadowed candidate is still loaded is not shown as resolved, and shows the CLI's warning", async () => {
    const { project } = await createSandbox();
    project.write({
      '.agents/skills/a/SKILL.md': buildSkillText('a', 'First.'),
      '.skills/a/SKILL.md': buildSkillText('a', 'Second.'),
    });
    const { page, locateCandidate, readTexts, choose, dialog, confirm } = await openSettings(
      project,
      'conflicts',
    );
    const report = await project.json('resolve', 'a', '--use', '.skills/a', '--dry-run');
    const { message } = report.diagnostics.find(({ code }) => code === 'still-loaded');
    const warning = `.agents/skills/a/SKILL.md: ${message}`;
    await locateCandidate('a', '.skills/a').getByRole('button', { name: 'Use this one' }).click();
    expect(await dialog.innerText()).toContain(warning);
    await confirm();
    await page.reload();
    await waitUntil(() => readTexts('.conflict .badge.warn')).toEqual(['Still loaded']);
    expect(await readTexts('.conflict .problems li')).toEqual([warning]);
    await page.getByRole('link', { name: 'Skills', exact: true }).click();
    expect(await readTexts('#problems li:visible, #open-count')).toEqual(['1', warning]);

    await page.goBack();
    await choose(locateCandidate('a', '.agents/skills/a'), 'Rename');
    await waitUntil(() => readTexts('#problems li, #open-count')).toEqual(['']);
    await page.getByText('skillyard undo moves it back').last().waitFor();
    await project.ok('undo');
    expect(project.read('.agents/skills/a/SKILL.md')).toBe(buildSkillText('a', 'First.'));
  });

  test('shows every file in which candidates differ, and reflects an edit', async () => {
    const fixture = await createSandbox();
    const { project } = fixture;
    const createSkillAFiles = (directory, files) =>
      Object.fromEntries(
        Object.entries({ 'SKILL.md': buildSkillText('a'), ...files }).map(([path, data]) => [
          `${directory}/a/${path}`,
          data,
        ]),
      );
    project.write(
      createSkillAFiles('.skills', {
        'bin/go.sh': 'echo mine\n',
        'ends.txt': 'x\r\n',
        'logo.png': Buffer.from([0, 1]),
        'mode.txt': { data: 'x', mode: 0o755 },
      }),
    );
    const extensionFiles = { 'bin/go.sh': 'echo theirs\n', 'ends.txt': 'x\n', 'mode.txt': 'x' };
    await installAll(fixture, { kit: createSkillAFiles('skills', extensionFiles) });
    const { page, locateCandidate, readTexts } = await openSettings(project, 'conflicts');
    await page.getByText('Differences in 4 files').click();
    expect((await readTexts('.conflict details .card')).map((text) => text.trim())).toEqual([
      expect.stringMatching(/^bin\/go.sh.*echo mine.*echo theirs$/),
      'ends.txt Only its line endings or its byte order mark differ.',
      'logo.png only in .skills/aThis file is binary, or too large to show.',
      'mode.txt executable only in .skills/a',
    ]);
    expect(await locateCandidate('a', 'kit').locator('.powers').innerText()).toContain('bin/go.sh');
    project.write({ '.skills/a/bin/go.sh': 'echo mind\n' });
    await waitUntil(() => readTexts('.diff del:visible')).toEqual(['echo mind']);
  });

  test('preserves input text, an open diff and the focus while other conflicts are resolved', async () => {
    const fixture = await createSandbox();
    await installAll(fixture, buildConflictingExtensions('a', 'b', 'c', 'd'));
    const { page, locateCandidate, readTexts, choose } = await openSettings(
      fixture.project,
      'conflicts',
    );
    const nameInput = locateCandidate('d', 'two').getByRole('textbox');
    await page.locator('.conflict summary').last().click();
    await nameInput.fill('half-typ');
    await choose(locateCandidate('a', 'two'), 'Exclude');
    expect(await page.locator('.conflict:focus h2').innerText()).toBe('b');
    await choose(locateCandidate('b', 'two'), 'Use this one');

    await nameInput.press('End');
    await fixture.project.ok('resolve', 'c', '--use', 'two');
    await waitUntil(() => readTexts('.conflict h2')).toEqual(['d', 'b', 'c']);
    await page.keyboard.type('ed');
    expect(await nameInput.inputValue()).toBe('half-typed');
    expect(await readTexts('.conflict:has(details[open]) h2')).toEqual(['d']);
  });
});
