import { type Content, html } from '@skillyard/web/html';
import { getTarballName } from '../packages/documents.ts';
import type { Settings } from '../settings.ts';
import type { VersionPage } from './version-page.ts';

/**
 * For this period after a release, `skillyard add` prefers an older version unless the new one is
 * specified.
 */
const RELEASE_AGE_MS = 24 * 3_600_000;

export function renderCommand(command: string): Content {
  return html`<div class="card command"><code>${command}</code><button type="button" hidden aria-live="polite">Copy</button></div>`;
}

export function formatTokenCommand(baseUrl: string, token = 'YOUR_TOKEN'): string {
  return `npm config set ${baseUrl.replace(/^https?:/, '')}/:_authToken ${token}`;
}

function formatInstallCommand({
  record,
  version: shownVersion,
  baseUrl,
  needsToken,
}: VersionPage): string {
  const { name, scope, listed } = record;
  const { version, published, deprecated } = shownVersion;
  if (scope) {
    const isRecent = Date.parse(published) > Date.now() - RELEASE_AGE_MS;
    return `skillyard add ${version === listed && !deprecated && !isRecent ? name : `${name}@${version}`}`;
  }
  // An unscoped package would need `registry=`, which redirects all of npm's traffic, so use the
  // tarball URL. `skillyard` sends no token to a plain URL, but npm does.
  const file = getTarballName(name, version);
  if (!needsToken) return `skillyard add ${baseUrl}/${name}/-/${file}`;
  return `npm pack ${name}@${version} --registry ${baseUrl}/ && skillyard add ./${file}`;
}

/** Renders the command that installs the page's version, and the npm settings that it requires. */
export function renderInstall(page: VersionPage): Content {
  const { baseUrl, needsToken } = page;
  const { scope } = page.record;
  const settings = [
    scope && renderCommand(`npm config set ${scope}:registry ${baseUrl}/`),
    needsToken && renderCommand(formatTokenCommand(baseUrl)),
  ].filter(Boolean);
  return html`<div class="install">
    ${renderCommand(formatInstallCommand(page))}
    ${settings.length > 0 && html`<details class="facts"><summary>First, once on each machine</summary><div class="install">${settings}</div></details>`}
  </div>`;
}

/** Explains how to create the first token, for a registry that has no users. */
export function renderFirstTokenHelp(): Content {
  return html`<p>Nobody has a token yet. On the server, with the same <code>--data</code> or <code>DATABASE_URL</code> as <code>serve</code>, create the first:</p>
    ${renderCommand('skillyard-registry token create YOUR_NAME')}`;
}

export function renderSetup(
  { isPublic, oidc }: Settings,
  baseUrl: string,
  { isEmpty, isNew }: { isEmpty: boolean; isNew: boolean },
): Content {
  return html`<details class="card setup" ${isEmpty && 'open'}>
    <summary>Connect to this registry</summary>
    <div class="stack">
      ${isNew && renderFirstTokenHelp()}
      <p class="muted">It serves only extensions, so configure it for their scope only:</p>
      ${renderCommand(`npm config set @your-scope:registry ${baseUrl}/`)}
      <p class="muted">${isPublic ? 'To publish, or to read restricted packages' : 'To read or publish'}, ${oidc ? 'log in' : 'add your token'}:</p>
      ${renderCommand(oidc ? `npm login --registry ${baseUrl}/` : formatTokenCommand(baseUrl))}
      <p class="muted">Then publish from a directory with <code>skills/</code> and a <code>package.json</code> whose name is in that scope:</p>
      ${renderCommand('skillyard publish')}
      ${
        isPublic &&
        html`<p class="muted">In Claude Code, it is also a plugin marketplace:</p>
          ${renderCommand(`claude plugin marketplace add ${baseUrl}/marketplace.json`)}`
      }
    </div>
  </details>`;
}
