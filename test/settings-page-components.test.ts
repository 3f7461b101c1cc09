import { describe, expect, test } from 'vitest';
import { chromiumPath } from './support/browser.ts';
import {
  buildCommandFiles,
  buildHookFiles,
  buildMcpServerFiles,
  buildPluginFiles,
  buildSubagentFiles,
  listExistingEntries,
  prefixPaths,
} from './support/plugin.ts';
import { createSandbox } from './support/sandbox.ts';
import { editManifest, installAll, openSettings, waitUntil } from './support/settings-page.ts';
import { buildSkillsInDirectory } from './support/skills.ts';

describe.skipIf(!chromiumPath)('plugin components on the settings page', () => {
  test('each shows its agents, its exact commands, and a toggle or a hint', async () => {
    const fixture = await createSandbox();
    const { project } = fixture;
    const hookCommand = 'echo  "<img src=x onerror=alert(1)>"\n\u001bdone';
    project.write({ '.gemini/.keep': '' });
    await installAll(fixture, {
      kit: buildPluginFiles(
        'kit',
        buildSkillsInDirectory('skills', 'ship', 'kit-ship'),
        buildSubagentFiles('checker'),
        buildCommandFiles('ship'),
        buildHookFiles(hookCommand),
        buildMcpServerFiles({ docs: { type: 'http', url: 'https://example.invalid/docs' } }),
      ),
    });
    const editAndInstall = (fields) => {
      editManifest(project, (manifest) => Object.assign(manifest, fields));
      return project.ok('install');
    };
    await editAndInstall({ policy: { forbiddenKinds: ['mcp'] } });
    const { page } = await openSettings(project, 'parts', {
      viewport: { width: 380, height: 800 },
    });
    const getComponentRow = (id) => page.locator(`[data-part="${id}"]`);
    const getToggle = (id) => getComponentRow(id).getByRole('switch');
    expect(await getComponentRow('subagent:checker').innerText()).toMatch(
      /subagent.*Goes to\s+Claude Code, Gemini CLI.*Gemini CLI: trust the directory and accept/s,
    );
    expect(await page.locator('#parts-view h2').innerText()).toBe('kit@1.0.0');
    expect(await getComponentRow('command:ship').innerText()).toContain(
      'Claude Code: a skill has the name',
    );
    expect(await getComponentRow('mcp:docs').innerText()).toMatch(
      /Forbidden.*docs: https:\/\/example.invalid\/docs.*take "mcp" out of policy.forbiddenKinds/s,
    );
    expect(await getComponentRow('hook:kit').locator('code').innerText()).toBe(
      `SessionStart (startup): ${hookCommand.replace('\u001b', '\\u001b')}`,
    );
    expect(await getComponentRow('hook:kit').innerText()).toContain(
      'put "hooks" in the "allow" list of "kit" in skillyard.json',
    );
    for (const id of ['hook:kit', 'mcp:docs']) expect(await getToggle(id).isDisabled()).toBe(true);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(380);

    await getToggle('subagent:checker').click();
    await getComponentRow('subagent:checker').getByText('Disabled').waitFor();
    expect(listExistingEntries(project, '.claude/agents')).toEqual([]);

    await editAndInstall({ extensions: { kit: { source: '1.0.0', allow: ['hooks'] } } });
    await waitUntil(() => getToggle('hook:kit').isChecked()).toBe(true);
    expect(await getToggle('hook:kit').isDisabled()).toBe(false);
  });

  test("a dependency's component shows how to allow it, and an unmanaged file has no toggle", async () => {
    const fixture = await createSandbox();
    fixture.registry.publish(
      'inner',
      '1.0.0',
      buildPluginFiles('inner', buildHookFiles('echo in'), buildSubagentFiles('r')),
    );
    fixture.project.write(prefixPaths('.claude', buildSubagentFiles('r', 'Mine.')));
    fixture.registry.publish(
      'outer',
      '1.0.0',
      {},
      { skillyard: { extensions: { inner: '1.0.0' } } },
    );
    await fixture.project.ok('add', 'outer');
    const { page, readTexts } = await openSettings(fixture.project, 'parts');
    expect(await page.locator('[data-part="hook:inner"]').innerText()).toMatch(
      /outer brought inner in.*--allow hooks/,
    );
    expect(await readTexts('#parts-view h2')).toEqual(['inner@1.0.0', '.claude/agents/r.md']);
    expect(await page.locator('[data-part="subagent:r"] input').count()).toBe(0);
  });

  test('component conflicts are resolved like skill conflicts', async () => {
    const fixture = await createSandbox();
    const { project } = fixture;
    const createConflictingPlugin = (name) =>
      buildPluginFiles(
        name,
        buildSubagentFiles('r', name),
        buildCommandFiles('c', name),
        buildMcpServerFiles({ s: { command: name } }),
      );
    await installAll(fixture, {
      one: createConflictingPlugin('one'),
      two: createConflictingPlugin('two'),
    });
    const { page, locateCandidate, readTexts, choose } = await openSettings(project, 'conflicts');
    const resolveConflict = async (name, origin, button, remainingCount) => {
      await choose(locateCandidate(name, origin), button);
      await waitUntil(() => readTexts('#open-count')).toEqual([remainingCount]);
    };
    expect(await locateCandidate('mcp:s', 'two').locator('.powers code').innerText()).toBe(
      's: two',
    );
    expect(await page.locator('.diff ins').allTextContents()).toEqual(['two', 'two']);
    await resolveConflict('subagent:r', 'two', 'Rename', '2');
    await resolveConflict('command:c', 'two', 'Use this one', '1');
    await resolveConflict('mcp:s', 'one', 'Exclude', '');
    expect(listExistingEntries(project, '.claude/agents')).toEqual(['r-two.md', 'r.md']);
    expect(project.read('.claude/commands/c.md')).toContain('two');
    await project.ok('check');
  });
});
