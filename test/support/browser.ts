import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';

/** The headless shell is preferred, because it starts and renders much faster. */
const candidatePaths = ['chromium-headless-shell', 'chromium', 'chromium-browser'].flatMap((name) =>
  (process.env.PATH ?? '').split(delimiter).map((directory) => join(directory, name)),
);

/**
 * CHROMIUM, or else the first candidate on PATH. Without either, skip:
 * `test.skipIf(!chromiumPath)`.
 */
export const chromiumPath = process.env.CHROMIUM || candidatePaths.find((path) => existsSync(path));

/** Shared by all tests of a worker, and exits with that process. Each test has its own context. */
let sharedBrowser: Promise<import('playwright-core').Browser> | undefined;

async function launchBrowser() {
  const { chromium } = await import('playwright-core');
  return chromium.launch({
    executablePath: chromiumPath,
    args: ['--disable-gpu', '--disable-quic'],
  });
}

/**
 * Opens a page in a real Chromium, and closes it when the test finishes. `options` are Playwright's
 * context options, such as `colorScheme`. The test fails if the page throws, opens a dialog,
 * violates its content security policy or requests a host other than loopback.
 */
export async function openPage(options = {}) {
  sharedBrowser ??= launchBrowser();
  const browser = await sharedBrowser;
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const page = await context.newPage();
  const violations = [];
  page.setDefaultTimeout(30_000);
  page.on('pageerror', (error) => violations.push(`error: ${error.message}`));
  page.on('dialog', (dialog) => {
    violations.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  page.on('console', (message) => {
    if (message.text().includes('Content Security Policy')) violations.push(message.text());
  });
  await page.route(
    ({ hostname }) => !['127.0.0.1', 'localhost'].includes(hostname),
    (route) => {
      violations.push(`request: ${route.request().url()}`);
      return route.abort();
    },
  );
  onTestFinished(async () => {
    await context.close();
    expect(violations).toEqual([]);
  });
  return page;
}
