import { expect } from 'vitest';
import { openPage } from './browser.ts';
import { startCliServer } from './serve.ts';
import { buildSkillText } from './skills.ts';

export const waitUntil = (read) => expect.poll(read, { timeout: 30_000 });

/** Serves a directory, and opens one view of its settings page. `options` are passed to `openPage`. */
export async function openSettings(directory, view = 'skills', options = {}) {
  const server = await startCliServer(directory);
  const page = await openPage(options);
  await page.goto(server.page.replace('#skills', `#${view}`));
  const dialog = page.getByRole('dialog');
  /** Clicks the open dialog's primary button, and waits until the page has updated. */
  async function confirm() {
    await dialog.locator('.primary').click();
    await page.locator('main:not(.busy)').waitFor();
  }
  return {
    dialog,
    confirm,
    async choose(container, button) {
      await container.getByRole('button', { name: button }).click();
      await confirm();
    },
    server,
    page,
    readTexts: (selector) => page.locator(selector).allTextContents(),
    locateCandidate: (name, origin) =>
      page.locator(`.rival[data-origin="${origin}"]:has([data-conflict="${name}"])`),
  };
}

/** Publishes each extension's files as 1.0.0 and installs them all, leaving any conflict unresolved. */
export async function installAll({ project, registry }, extensions) {
  for (const [name, files] of Object.entries(extensions)) registry.publish(name, '1.0.0', files);
  const versions = Object.keys(extensions).map((name) => [name, '1.0.0']);
  project.write({ 'skillyard.json': JSON.stringify({ extensions: Object.fromEntries(versions) }) });
  await project.ok('install');
}

/**
 * Builds the extensions `one` and `two`, each with skills called `names` whose body is the
 * extension's name.
 */
export function buildConflictingExtensions(...names) {
  const buildFiles = (body) =>
    Object.fromEntries(
      names.map((name) => [`skills/${name}/SKILL.md`, buildSkillText(name, body)]),
    );
  return { one: buildFiles('one'), two: buildFiles('two') };
}

export function editManifest(project, edit) {
  const manifest = project.readJson('skillyard.json');
  edit(manifest);
  project.write({ 'skillyard.json': JSON.stringify(manifest) });
}
