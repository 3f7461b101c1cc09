import { expect } from 'vitest';
import { CLIENT_SECRET, startProvider } from './provider.ts';
import { createRegistryStorage, findFreePort } from './support.ts';

export async function createRegistryWithProvider() {
  const [storage, provider, port] = await Promise.all([
    createRegistryStorage(),
    startProvider(),
    findFreePort(),
  ]);
  storage.env.SKILLYARD_OIDC_CLIENT_SECRET = CLIENT_SECRET;
  const url = `http://127.0.0.1:${port}`;
  const options = ['--url', url, '--oidc-issuer', provider.issuer, '--oidc-client-id', 'registry'];
  const server = await storage.serve('--port', port, ...options);

  /**
   * Follows the provider's redirects as a new browser would. Returns the callback URL and the
   * cookies.
   */
  async function visitProvider(account) {
    provider.account = account;
    const cookieJar = new Map();
    const formatCookieHeader = () => [...cookieJar.values()].join('; ');
    let nextUrl = `${url}/-/oidc/start`;
    while (!nextUrl.startsWith(`${url}/-/oidc/callback`)) {
      const response = await fetch(nextUrl, {
        redirect: 'manual',
        headers: { cookie: formatCookieHeader() },
      });
      expect(response.headers.has('location'), await response.text()).toBe(true);
      for (const line of response.headers.getSetCookie())
        cookieJar.set(line.split('=')[0], line.split(';')[0]);
      nextUrl = new URL(response.headers.get('location'), nextUrl).href;
    }
    return { address: nextUrl, cookie: formatCookieHeader() };
  }

  async function sendCallback({ address, cookie }, replica = server) {
    const response = await replica.createClient({ cookie }).get(address.slice(url.length));
    const session = response.headers.getSetCookie().find((line) => line.includes('-session='));
    return {
      ...response,
      browser: session && server.createClient({ cookie: session.split(';')[0] }),
    };
  }

  const signIn = async (account) => sendCallback(await visitProvider(account));
  return { ...storage, provider, server, url, options, visitProvider, sendCallback, signIn };
}

export async function createTokenInBrowser(browser) {
  const { text } = await browser.post('/-/tokens', { label: 'laptop', days: 7, publish: 'on' });
  return /sky_\w{64}/.exec(text)[0];
}
