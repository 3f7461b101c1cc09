import { describe, expect, test } from 'vitest';
import { chromiumPath, openPage } from './support/browser.ts';
import { buildPluginFiles, buildSubagentFiles } from './support/plugin.ts';
import { createDedicatedRedis, hasRedis } from './support/redis.ts';
import { createSandbox } from './support/sandbox.ts';
import { startCliServer } from './support/serve.ts';
import { installAll, openSettings, waitUntil } from './support/settings-page.ts';
import { buildSkillsInDirectory, buildSkillText } from './support/skills.ts';

/**
 * Clicks the checked toggle of `name`, and expects it to revert with a message that matches
 * `cause`.
 */
async function expectToggleReverted(page, name, cause) {
  const toggle = page.getByRole('switch', { name: `Enable ${name}` });
  await toggle.click();
  const message = page.locator('#messages .bad', { hasText: `Could not disable "${name}".` });
  expect(await message.innerText()).toMatch(cause);
  expect(await toggle.isChecked()).toBe(true);
}

describe.skipIf(!chromiumPath)('error handling on the settings page', () => {
  test('a toggle reverts with an error while the server is unresponsive or stopped', async () => {
    const fixture = await createSandbox();
    await installAll(fixture, {
      kit: buildPluginFiles('kit', buildSkillsInDirectory('skills', 'a'), buildSubagentFiles('r')),
    });
    const { server, page } = await openSettings(fixture.project, 'parts');
    await page.locator('.part').waitFor();
    void server.stop('SIGSTOP');
    await expectToggleReverted(page, 'subagent:r', /does not respond/);
    await server.stop();
    await page.locator('#skills-tab').click();
    await expectToggleReverted(page, 'a', /does not respond/);
    expect(await page.locator('#messages .bad').count()).toBe(2);
  });

  test.skipIf(!hasRedis)('a toggle reverts with an error while Redis is unavailable', async () => {
    const { project } = await createSandbox();
    project.write(buildSkillsInDirectory('.skills', 'a'));
    const redis = await createDedicatedRedis();
    await redis.start();
    const { page, readTexts } = await openSettings(
      project.withEnv({ SKILLYARD_REDIS_URL: redis.url }),
    );
    await page.locator('.skill').waitFor();
    await redis.kill();
    await expectToggleReverted(page, 'a', /Redis/);
    expect(await page.getByRole('alert').innerText()).toContain('Redis');
    await redis.start();
    await page.getByRole('alert').waitFor({ state: 'hidden' });
    await page.getByRole('switch').click();
    await page.getByText('0 of 1 enabled').waitFor();
    await waitUntil(() => readTexts('#fault p, #messages .bad')).toEqual([]);
  });

  test('reports why a token is invalid, and authenticates a new tab from an open one', async () => {
    const { project } = await createSandbox();
    project.write(buildSkillsInDirectory('.skills', 'a', 'b'));
    const { url } = await startCliServer(project.withEnv({ SKILLYARD_TOKEN: 'my-own' }));
    const page = await openPage();
    await page.goto(`${url}/settings?token=my-o…#skills`);
    const pollAlertText = () => waitUntil(() => page.getByRole('alert').innerText());
    const signIn = async (token) => {
      await page.getByLabel('Token').fill(token);
      await page.keyboard.press('Enter');
    };
    await pollAlertText().toContain('The token has the invalid character "…" (U+2026).');
    await signIn('wrong');
    await pollAlertText().toBe('The token is wrong.');
    await signIn(' my-own ');

    const [tab] = await Promise.all([
      page.context().waitForEvent('page'),
      page.locator('[data-name="b"] a').click({ button: 'middle' }),
    ]);
    await tab.getByRole('heading', { name: 'b', exact: true }).waitFor();
    expect(await tab.evaluate('localStorage.length + document.cookie')).toBe('0');
    await Promise.all([page.goto('about:blank'), tab.goto('about:blank')]);
    const isolatedPage = await page.context().newPage();
    await isolatedPage.goto(`${url}/settings`);
    await isolatedPage.getByLabel('Token').waitFor();
  });

  test('an invalid manifest is reported with its line, and no empty list is shown', async () => {
    const { project } = await createSandbox();
    project.write(buildSkillsInDirectory('.skills', 'a'));
    const { page, readTexts } = await openSettings(project);
    await page.locator('.skill').waitFor();
    project.write({ 'skillyard.json': '{\n  "extensions": {\n    oops\n}' });
    const cause = /skillyard.json is not a valid manifest.\s+line 3: /;
    expect(await page.getByRole('alert').innerText()).toMatch(cause);
    await page.reload();
    expect(await page.getByRole('alert').innerText()).toMatch(cause);
    expect(await page.locator('#skills-view').isVisible()).toBe(false);
    project.remove('skillyard.json');
    await waitUntil(() => readTexts('#list b:visible, #fault p')).toEqual(['a']);
  });

  test('a skill that becomes invalid while open is reported with its file and line', async () => {
    const { project } = await createSandbox();
    project.write({
      ...buildSkillsInDirectory('.skills', 'a'),
      '.skills/folder/SKILL.md': buildSkillText('b'),
    });
    const { page } = await openSettings(project, 'skills/a');
    const pollDetailText = () => waitUntil(() => page.locator('#detail').innerText());
    const openSkill = (name) => page.evaluate(`location.hash = '#skills/${name}'`);
    await pollDetailText().toContain('Do a.');
    await openSkill('100%');
    await pollDetailText().toBe('There is no skill called "100%" here.');
    await openSkill('a');
    project.write({ '.skills/a/SKILL.md': '---\nname: a\n', '.skills/folder/SKILL.md': '---\n' });
    await pollDetailText().toMatch(/^"a" cannot be read:\s+.skills\/a\/SKILL.md:1: .*$/);
    await openSkill('b');
    await pollDetailText().toMatch(/^"b" is gone, or is among.*.skills\/folder\/SKILL.md:1: /s);
    expect(await page.locator('#problems li:visible').count()).toBe(2);
    project.write({ '.skills/folder/SKILL.md': buildSkillText('b') });
    await pollDetailText().toContain('Do b.');
  });

  test("a toggle's warning causes no layout shift, and stays until it is dismissed", async () => {
    const { project } = await createSandbox();
    project.write(buildSkillsInDirectory('.agents/skills', 'a'));
    project.write(buildSkillsInDirectory('.skills', 'b'));
    const { page, readTexts } = await openSettings(project);
    const getRowBounds = () => page.locator('[data-name="b"]').boundingBox();
    const initialBounds = await getRowBounds();
    await page.getByRole('switch', { name: 'Enable a' }).click();
    await page.getByRole('switch', { name: 'Enable b' }).click();
    await page.getByText('0 of 2 enabled').waitFor();
    expect(await getRowBounds()).toEqual(initialBounds);
    const warning = expect.stringContaining(
      '.agents/skills/a is unmanaged, so Skillyard cannot hide',
    );
    expect(await readTexts('#messages p')).toContainEqual(warning);
    await page.locator('#messages .warn').last().getByRole('button', { name: 'Dismiss' }).click();
    expect(await readTexts('#messages p')).not.toContainEqual(warning);
    expect(await readTexts('#problems li:visible')).toContainEqual(warning);
  });
});
