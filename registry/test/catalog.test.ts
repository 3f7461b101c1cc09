import { expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from '../../test/support/archive.ts';
import { openCatalog, testInBrowser } from './deployments.ts';
import { createRegistryFixture } from './support.ts';

/** Presses Tab until the element with this text has the focus, then Enter. */
async function activateByKeyboard(page, text) {
  for (let pressCount = 0; pressCount < 40; pressCount++) {
    await page.keyboard.press('Tab');
    if ((await page.evaluate(() => document.activeElement.textContent)) !== text) continue;
    await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
    return;
  }
  throw new Error(`Tab never reaches "${text}".`);
}

testInBrowser(
  'the keyboard alone can sign in, search, read a skill and compare versions',
  async (start) => {
    const { ada, adaToken, url } = await start();
    await ada.publish('@acme/kit', '1.0.0', buildSkillFiles({ deploy: 'Ship on Friday.' }));
    await ada.publish('@acme/kit', '1.1.0', {
      ...buildSkillFiles({
        deploy: '# Steps\n\nShip on **Monday**. See [the list](references/a%20b.md).',
      }),
      'skills/deploy/references/a b.md': 'Check the *logs*.',
      'skills/deploy/scripts/go.sh': { data: '#!/bin/sh\n', mode: 0o755 },
    });
    const page = await openCatalog({ permissions: ['clipboard-read', 'clipboard-write'] });
    const getText = (selector = 'main') => page.locator(selector).innerText();
    async function typeAndSubmit(input) {
      await page.keyboard.type(input);
      await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
    }

    await page.goto(`${url}/-/web/@acme/kit?version=1.0.0`);
    await page.locator('input:focus').waitFor();
    await typeAndSubmit('wrong');
    expect(await getText('[role=alert]')).toContain('not known');
    await page.locator('input:focus').waitFor();
    await typeAndSubmit(` ${adaToken} `);
    await page.getByRole('button', { name: 'Copy' }).press('Enter');
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
      'skillyard add @acme/kit@1.0.0',
    );

    await page.keyboard.press('/');
    await typeAndSubmit('monday');
    await activateByKeyboard(page, 'deploy');
    expect(await getText('.prose strong')).toBe('Monday');
    expect(await getText('.bar')).toMatch(/When loaded\s+\d+/);
    await activateByKeyboard(page, 'the list');
    expect(await getText('.prose em')).toBe('logs');

    await activateByKeyboard(page, 'Versions');
    await activateByKeyboard(page, 'Changes since 1.0.0');
    expect(await page.locator('del').allInnerTexts()).toContain('Ship on Friday.');
    expect(await getText('.notice')).toContain('deploy gains scripts: scripts/go.sh');

    await activateByKeyboard(page, 'Sign out');
    expect(await getText('h1')).toBe('Sign in');
  },
);

testInBrowser(
  'package content is escaped on every page, and fits a mobile viewport',
  async (start) => {
    const { ada, url } = await start('--public');
    const markup = '"><img src=x onerror=alert(1)><script>alert(2)</script>';
    const body = `${markup}\n\n[a](javascript:alert(3)) ![b](https://example.invalid/b.png)`;
    const files = {
      'skills/deploy/SKILL.md': buildSkillMarkdown('deploy', body, `license: '${markup}'\n`),
      'README.md': body,
      'page.html': markup,
      '<img src=x onerror=alert(4)>.svg': '<svg onload="alert(5)"/>',
    };
    await ada.publish('kit', '1.0.0');
    await ada.publish('kit', '2.0.0', files, { description: markup, keywords: [markup] });
    await ada.request('PUT', '/kit', { versions: { '2.0.0': { deprecated: markup } } });
    // Bypasses the content security policy, so that only the escaping is tested.
    const page = await openCatalog({ bypassCSP: true, viewport: { width: 375, height: 700 } });
    const subpaths = [
      '',
      '/skills/deploy',
      '/files',
      '/files/page.html',
      '/versions',
      '/diff?from=1.0.0',
    ];
    const encodedMarkup = encodeURIComponent(markup);
    for (const path of [
      '/',
      `/?text=${encodedMarkup}`,
      `/-/web/${encodedMarkup}`,
      ...subpaths.map((subpath) => `/-/web/kit${subpath}`),
    ]) {
      await page.goto(url + path);
      expect(await page.locator('main').innerText(), path).toContain(markup);
      expect(await page.locator('body :is(img, script, [href^=javascript])').count(), path).toBe(0);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(375);
    }
  },
);

test("a browser's session changes no package, and is invalidated by token revocation or sign-out", async () => {
  const { server, adaToken, ok } = await createRegistryFixture();
  const browser = server.createClient();
  const postForm = (path, fields, headers) =>
    browser.request('POST', path, Buffer.from(String(new URLSearchParams(fields))), headers);
  async function signIn() {
    const { headers } = await postForm('/-/sign-in', {
      token: adaToken,
      next: '//elsewhere.invalid',
    });
    expect(headers.get('location')).toBe('/');
    expect(headers.get('set-cookie')).toContain('HttpOnly');
    expect(headers.get('set-cookie')).not.toContain(adaToken);
    return { cookie: headers.get('set-cookie').split(';')[0] };
  }
  const [firstSession, secondSession] = [await signIn(), await signIn()];
  const home = await browser.get('/', firstSession);
  expect(home.status).toBe(200);
  expect(home.headers.get('content-security-policy')).toContain("script-src 'self'");
  expect((await browser.request('PUT', '/kit', {}, firstSession)).status).toBe(403);
  const crossSiteHeaders = { ...firstSession, 'sec-fetch-site': 'cross-site' };
  expect((await postForm('/-/sign-out', {}, crossSiteHeaders)).status).toBe(403);

  await postForm('/-/sign-out', {}, firstSession);
  expect((await browser.get('/', firstSession)).status).toBe(401);
  expect((await browser.get('/', secondSession)).status).toBe(200);
  await ok('token', 'revoke', adaToken);
  expect((await browser.get('/', secondSession)).status).toBe(401);
});
