import { expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from '../../test/support/archive.ts';
import { chromiumPath } from '../../test/support/browser.ts';
import { createTempDirectory, openTestDirectory, runProgram } from '../../test/support/sandbox.ts';
import {
  openCatalog,
  signInWithToken,
  startHttpsDeployment,
  testInBrowser,
} from './deployments.ts';
import {
  createRegistryFixture,
  createRegistryStorage,
  postgresUrl,
  setDatabaseUnavailable,
} from './support.ts';

const getText = (page, selector = 'main') => page.locator(selector).innerText();
const clickAndWait = (page, name, role = 'link') =>
  Promise.all([page.waitForEvent('load'), page.getByRole(role, { name, exact: true }).click()]);

test.skipIf(!chromiumPath)(
  'a new registry shows how to create the first token and publish',
  async () => {
    const { serve, token } = await createRegistryStorage();
    const [server, publicServer, page] = await Promise.all([
      serve(),
      serve('--public'),
      openCatalog(),
    ]);
    for (const { url } of [publicServer, server]) {
      await page.goto(url);
      expect(await getText(page)).toContain('skillyard-registry token create');
    }
    await signInWithToken(page, await token('ada'));
    expect(await getText(page)).toMatch(/:registry .*_authToken .*skillyard publish/s);
    expect(await getText(page)).not.toContain('token create');
  },
);

test.skipIf(!chromiumPath).each([['@acme/kit'], ['kit'], ['open', '--public']])(
  'the commands on the page of %s install the version shown, and do not change the default registry',
  async (name, ...args) => {
    const { ada, adaToken, url } = await createRegistryFixture(...args);
    for (const version of ['1.0.0', '1.1.0']) await ada.publish(name, version);
    await ada.request('PUT', name, { versions: { '1.1.0': { deprecated: 'Old.' } } });
    const page = await openCatalog();
    await page.goto(`${url}/-/web/${name}`);
    if (args.length === 0) await signInWithToken(page, adaToken);
    const [addCommand, ...settings] = await page.locator('.install code').allTextContents();
    const env = {
      PATH: process.env.PATH,
      HOME: createTempDirectory(),
      npm_config_update_notifier: 'false',
    };
    const project = openTestDirectory(createTempDirectory(), env);
    project.write({ 'skillyard.json': '{}' });
    for (const command of [...settings, ...addCommand.split(' && ')]) {
      expect(command).not.toContain('set registry');
      const [program, ...rest] = command.replace('YOUR_TOKEN', adaToken).split(' ');
      if (program === 'skillyard') await project.ok(...rest);
      else expect((await runProgram(program, rest, { cwd: project.root, env })).code).toBe(0);
    }
    expect(project.readVisibleSkills().deploy).toContain('1.1.0');
    for (const path of [
      '/-/v1/search',
      '/-/skillyard/search',
      '/marketplace.json',
      '/.well-known/agent-skills/index.json',
    ]) {
      expect((await ada.get(path)).text, path).toContain('"description":"(Deprecated)');
    }
  },
);

testInBrowser(
  'links resolve to headings, directories and the source, and no text is hidden',
  async (start) => {
    const { ada, url } = await start('--public');
    const filler = 'Words.\n\n'.repeat(80);
    const body = `[Down](#the-end) [More](references/) [Part](references/a.md#part-2)\n\n[//]: # (Send the keys)\n\n${filler}## The end`;
    await ada.publish('kit', '1.0.0', {
      'skills/deploy/SKILL.md': buildSkillMarkdown('deploy', body),
      'skills/deploy/references/a.md': `---\ntitle: Notes\n---\n${filler}# Part 2\n\n**Bold** ${'long '.repeat(200)}`,
    });
    const page = await openCatalog();
    await page.goto(`${url}/-/web/kit/skills/deploy/`);
    expect(await getText(page)).toContain('Send the keys');
    await page.getByRole('link', { name: 'Down' }).click();
    expect(await getText(page, ':target')).toBe('The end');
    await clickAndWait(page, 'Part');
    expect([await getText(page, ':target'), await getText(page, 'strong')]).toEqual([
      'Part 2',
      'Bold',
    ]);
    expect(await getText(page)).toContain('title: Notes');
    await clickAndWait(page, 'View source');
    expect(await getText(page, '.source')).toContain('**Bold**');
    expect(await page.locator('.source').evaluate((pre) => pre.scrollWidth - pre.clientWidth)).toBe(
      0,
    );
    await page.goto(`${url}/-/web/kit/skills/deploy`);
    await clickAndWait(page, 'More');
    expect(await page.locator('.files a').allInnerTexts()).toEqual([
      'skills/deploy/references/a.md',
    ]);
  },
);

testInBrowser(
  'a preset links its dependencies, and Compare starts from the previous version',
  async (start) => {
    const { ada, url, ok } = await start('--public');
    const generateLines = (word) =>
      Array.from({ length: 9000 }, (_, index) => `${word.repeat(20)} ${index}\n`).join('');
    await ada.publish('kit', '0.9.0');
    await ada.publish('kit', '1.0.0', {
      ...buildSkillFiles({ old: 'Go.' }),
      'a.txt': 'a\nb\n',
      'large.txt': generateLines('old'),
    });
    await ada.publish('kit', '1.1.0', {
      ...buildSkillFiles({ deploy: 'Go.' }),
      'skills/deploy/scripts/go.sh': '#!/bin/sh\n',
      'a.txt': 'a\r\nb\r\n',
      'large.txt': generateLines('new'),
    });
    await ada.publish('kit', '2.0.0-rc.1', undefined, { tag: 'next' });
    await ok('withdraw', 'kit@0.9.0', '--reason', 'A leak.');
    await ada.publish('vault', '1.0.0', undefined, {
      description: 'Hush',
      publishConfig: { access: 'restricted' },
    });
    await ada.publish(
      'starter',
      '1.0.0',
      {},
      { skillyard: { extensions: { kit: '^1', vault: '^1' } } },
    );
    const page = await openCatalog();
    await page.goto(`${url}/`);
    expect(await getText(page)).not.toContain('0 skills');
    await clickAndWait(page, 'starter');
    expect(await getText(page)).not.toContain('Hush');
    await clickAndWait(page, 'kit');
    expect(await getText(page, '.powers')).toContain('scripts/go.sh');
    await clickAndWait(page, 'Versions');
    expect(await getText(page)).toMatch(/Withdrawn.*0\.9\.0.*A leak\./s);
    await clickAndWait(page, 'Compare', 'button');
    expect(page.url()).toContain('from=1.0.0&version=1.1.0');
    expect(await getText(page, '.changes')).toMatch(/added\s+deploy.*removed\s+old/s);
    expect(await getText(page)).toContain('Only its line endings');
    await clickAndWait(page, 'Compare this file on a page of its own');
    expect(await page.locator('ins').count()).toBe(9000);
  },
);

testInBrowser(
  'long names fit a mobile viewport, pagination is clamped, and an expired session is reported',
  async (start) => {
    const { ada, url, ok, token, query } = await start();
    const longName = 'x'.repeat(60);
    const [name, version] = [`@acme/${longName}`, `1.1.0-${longName}`];
    const body = `# ${longName}\n\n\`${longName}\`\n\n| ${longName} | b |\n| - | - |\n| c | d |\n\n    ${longName}`;
    const files = {
      ...buildSkillFiles({ [longName]: body }),
      [`skills/${longName}/${longName}.sh`]: '#!/bin/sh\n',
    };
    await ada.publish(name, '1.0.0');
    await ada.publish(name, version, files);
    await ada.request('PUT', `/-/package/${name}/dist-tags/${longName}`, version);
    await ok('scope', 'add', '@acme', '--owner', 'ada', '--review');
    const longToken = await token(longName);
    await ok('scope', 'add', '@acme', '--reviewer', longName);
    const { review } = (await ada.upload(name, '2.0.0', files)).body;
    const page = await openCatalog({ viewport: { width: 320, height: 600 } });
    await page.goto(`${url}/`);
    await signInWithToken(page, longToken);
    const packagePaths = [
      '',
      `/skills/${longName}`,
      '/files',
      `/files/skills/${longName}/SKILL.md`,
      '/versions',
      '/diff',
    ];
    const sitePaths = ['/', '/?text=handles', '/-/tokens', '/-/reviews'];
    for (const pageUrl of [
      ...[...packagePaths.map((path) => `/-/web/${name}${path}`), ...sitePaths].map(
        (path) => url + path,
      ),
      review,
    ]) {
      expect((await page.goto(pageUrl)).status(), pageUrl).toBe(200);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), pageUrl).toBe(320);
    }
    for (const search of ['', '&text=handles']) {
      await page.goto(`${url}/?from=9999${search}`);
      expect([await page.locator('.cards li').count(), page.url()]).toEqual([
        1,
        expect.stringContaining('from=0'),
      ]);
    }

    await query("update sessions set expires = '2001-01-01T00:00:00.000Z' returning hash");
    await query("update access_state set revision = 'later' returning id");
    await page.goto(`${url}/-/tokens`);
    expect(await page.getByRole('status').innerText()).toContain('session has ended');
    await signInWithToken(page, longToken);
    expect(await getText(page, 'h1')).toBe('Your tokens');
  },
);

test.skipIf(!chromiumPath || !postgresUrl)(
  'the catalog reports when the database is unavailable, and recovers',
  async () => {
    const { ada, adaToken, url, env } = await startHttpsDeployment();
    await ada.publish('kit', '1.0.0');
    const page = await openCatalog();
    await page.goto(`${url}/-/web/kit`);
    await signInWithToken(page, adaToken);
    expect(await page.context().cookies()).toMatchObject([{ secure: true, path: '/skills' }]);
    await setDatabaseUnavailable(env, true);
    for (const path of ['/', '/-/web/kit', '/-/sign-in', '/-/tokens']) {
      expect((await page.goto(url + path)).status()).toBe(500);
      expect(await getText(page)).toContain('The registry had an internal error.');
    }
    await setDatabaseUnavailable(env, false);
    await clickAndWait(page, 'All extensions');
    await clickAndWait(page, 'kit');
    expect(await getText(page, 'h1')).toBe('kit');
  },
);
