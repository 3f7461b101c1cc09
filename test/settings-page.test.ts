import { describe, expect, test } from 'vitest';
import { chromiumPath } from './support/browser.ts';
import { createSandbox } from './support/sandbox.ts';
import { openSettings, waitUntil } from './support/settings-page.ts';
import { buildSkillsInDirectory, buildSkillText } from './support/skills.ts';

const ENABLED_ROUTE = '/v1/agent/skills/enabled';

describe.skipIf(!chromiumPath)('the settings page', () => {
  test('groups, filters, toggles and shows skills, and escapes their markup', async () => {
    const { project, home, registry } = await createSandbox();
    const markup = '<img src=x onerror=alert(1)></template><script>alert(2)</script>';
    project.write({
      '.skills/a/SKILL.md': buildSkillText(
        'a',
        `# Steps\n${markup}\n\n[Guide](references/a%20b.md)`,
        {
          description: `Use ${markup}`,
        },
      ),
      '.skills/a/references/a b.md': 'The **guide**.',
    });
    home.write(buildSkillsInDirectory('.kyma/skills', 'b'));
    registry.publish('kit', '1.0.0', buildSkillsInDirectory('skills', 'c'));
    await project.ok('add', 'kit');
    const { server, page, readTexts } = await openSettings(project);
    await waitUntil(() => readTexts('#list h2')).toEqual(['Project 1', 'User 1', 'Plugin 1']);
    expect(page.url()).toBe(`${server.url}/settings#skills`);
    await waitUntil(() => page.locator('.skill-body').innerText()).toContain(markup);
    await page.getByRole('link', { name: 'Guide' }).click();
    await waitUntil(() => readTexts('#detail strong')).toEqual(['guide']);

    const tokenSummary = await readTexts('#summary .bar b');
    await page.getByRole('switch', { name: 'Enable c' }).click();
    await waitUntil(() => server.get(ENABLED_ROUTE)).toEqual(['a', 'b']);
    await waitUntil(() => readTexts('#summary .bar b')).not.toEqual(tokenSummary);
    expect(await page.evaluate('document.activeElement.ariaLabel')).toBe('Enable c');
    await project.ok('enable', 'c');
    await waitUntil(() => page.getByRole('switch', { name: 'Enable c' }).isChecked()).toBe(true);

    await page.getByRole('searchbox').fill('KIT');
    expect(await readTexts('#list li:visible b')).toEqual(['c']);
    project.write(buildSkillsInDirectory('.skills', 'kitten'));
    await waitUntil(() => readTexts('#list li:visible b')).toEqual(['kitten', 'c']);

    await server.stop();
    await waitUntil(() => readTexts('#fault')).toEqual([
      expect.stringContaining('does not respond'),
    ]);
  });

  test('the filter matches only the text that a row shows', async () => {
    const { project } = await createSandbox();
    project.write({
      '.agents/skills/a/SKILL.md': buildSkillText('a', '# Agent manual'),
      '.agents/skills/b/SKILL.md': buildSkillText('b', 'Do b.', {
        description: 'Starts an agent.',
      }),
    });
    const { page, readTexts } = await openSettings(project);
    await page.locator('.skill').waitFor();
    for (const [query, names] of Object.entries({ agent: ['b'], bstarts: [], 'FOR use': ['a'] })) {
      await page.getByRole('searchbox').fill(query);
      expect(await readTexts('#list li:visible b'), query).toEqual(names);
    }
  });

  test('shows the capabilities of an unmanaged, installed or edited skill', async () => {
    const { project, registry } = await createSandbox();
    project.write({
      '.skills/a/SKILL.md': buildSkillText('a', 'Today is !`date -u`.'),
      '.skills/a/tools/go.sh': '#!/bin/sh\n',
    });
    registry.publish('kit', '1.0.0', {
      'skills/b/SKILL.md': buildSkillText('b', 'See !`git status`.'),
    });
    await project.ok('add', 'kit');
    const { page, readTexts } = await openSettings(project);
    const pollCapabilities = () => waitUntil(() => readTexts('.skill-facts .notice li'));
    await pollCapabilities().toEqual(['inline shell commands: date -u', 'scripts: tools/go.sh']);
    await page.locator('[data-name="b"] a').click();
    await pollCapabilities().toEqual(['inline shell commands: git status']);
    project.write({ '.claude/skills/b/SKILL.md': buildSkillText('b', 'See !`git log`.') });
    await pollCapabilities().toEqual(['inline shell commands: git log']);
  });

  test("reflects an edit to an open file, and a change to a skill's file list", async () => {
    const { project } = await createSandbox();
    project.write({ ...buildSkillsInDirectory('.skills', 'a'), '.skills/a/docs/notes.md': 'old' });
    const { page, readTexts } = await openSettings(project, 'skills/a/docs%2Fnotes.md');
    const pollDetailText = () => waitUntil(() => page.locator('#detail').innerText());
    await pollDetailText().toContain('old');
    project.write({ '.skills/a/docs/notes.md': 'new' });
    await pollDetailText().toContain('new');
    project.remove('.skills/a/docs/notes.md');
    await pollDetailText().toBe('a has no file "docs/notes.md".');
    await page.locator('[data-name="a"] a').click();
    await waitUntil(() => readTexts('.files a')).toEqual(['SKILL.md']);
    project.write({ '.skills/a/docs/more.md': 'more' });
    await waitUntil(() => readTexts('.files a')).toEqual(['SKILL.md', 'docs/more.md']);
  });

  test('keeps the selected row visible after a reload, and preserves the focus when a skill is added', async () => {
    const { project } = await createSandbox();
    project.write(
      buildSkillsInDirectory(
        '.skills',
        ...Array.from({ length: 90 }, (_, index) => `s${index + 10}`),
      ),
    );
    const { page } = await openSettings(project);
    await page.locator('[data-name="s70"] a').click();
    await page.reload();
    await page.getByRole('heading', { name: 's70' }).waitFor();
    const [rowBounds, listBounds] = await Promise.all(
      ['#list [aria-current]', '#list'].map((selector) => page.locator(selector).boundingBox()),
    );
    expect([
      rowBounds.y >= listBounds.y,
      rowBounds.y + rowBounds.height <= listBounds.y + listBounds.height,
    ]).toEqual([true, true]);

    await page.getByRole('switch', { name: 'Enable s70' }).focus();
    project.write(buildSkillsInDirectory('.skills', 'a'));
    await page.getByText('91 of 91 enabled').waitFor();
    expect(await page.evaluate('document.activeElement.ariaLabel')).toBe('Enable s70');
  });

  test('renders 2,000 skills in a narrow viewport', async () => {
    const { project } = await createSandbox();
    project.write(
      buildSkillsInDirectory('.skills', ...Array.from({ length: 2000 }, (_, index) => `s${index}`)),
    );
    const { page } = await openSettings(project, 'skills', {
      viewport: { width: 400, height: 800 },
    });
    await page.getByText('2,000 of 2,000 enabled').waitFor();
    await page.locator('#filter').fill('s1999');
    await page.locator('#list li:not([hidden]) input').click();
    await page.getByText('1,999 of 2,000 enabled').waitFor();
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(400);
  });
});
