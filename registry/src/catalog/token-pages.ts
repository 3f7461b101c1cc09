import { type Content, html } from '@skillyard/web/html';
import { type Caller, parseScopes, rejectCiJob } from '../access/grant.ts';
import { getTokenState, listTokens, revokeToken, type Token } from '../access/tokens.ts';
import {
  confirmLogin,
  createUserToken,
  DEFAULT_TOKEN_DAYS,
  MAX_TOKEN_DAYS,
  requireTokenCreator,
} from '../access/user-tokens.ts';
import type { Authenticator } from '../http/auth.ts';
import { getBaseUrl } from '../http/requests.ts';
import type { App, RequestContext, Services } from '../http/services.ts';
import { createBadRequestError } from '../packages/records.ts';
import { readSameOriginForm, renderTable } from './forms.ts';
import { sendPage } from './send-page.ts';
import { formatTokenCommand, renderCommand } from './setup.ts';
import { getPathPrefix, renderDate } from './site.ts';

/** Adds the pages on which users create and revoke their tokens, and confirm an `npm login`. */
export function addTokenPages(app: App, { database, settings }: Services, auth: Authenticator) {
  const tokensUrl = `${getPathPrefix(settings)}/-/tokens`;

  async function sendTokensPage(ctx: RequestContext, caller: Caller, notice?: Content) {
    const tokens = (await listTokens(database, caller.user)).filter(
      (token) => getTokenState(token) === 'active',
    );
    const rows = tokens.map((token) => renderToken(token, !caller.readOnly && tokensUrl));
    const main = html`<div class="stack">
      <h1>Your tokens</h1>
      ${notice}
      ${rows.length > 0 && renderTable(['Token', 'Can', 'Scopes', 'Created', 'Expires', 'Revoke'], rows)}
      ${caller.readOnly ? html`<p class="muted">You signed in with a read-only token, which cannot make changes.</p>` : renderForm(tokensUrl)}
    </div>`;
    return sendPage(ctx, settings, { title: 'Your tokens', main });
  }

  app.get('/-/tokens', async (ctx) => {
    const caller = await auth.identify(ctx);
    rejectCiJob(caller);
    return sendTokensPage(ctx, caller);
  });

  app.post('/-/tokens', async (ctx) => {
    const [caller, form] = [await auth.identify(ctx), await readSameOriginForm(ctx, settings)];
    const rawScopes = form.get('scopes')?.trim();
    const scopes = rawScopes ? parseScopes(rawScopes) : [];
    if (!scopes)
      throw createBadRequestError(
        `"${rawScopes}" is not a list of scopes.`,
        'Write it as @acme, @tools.',
      );
    const label = form.get('label')?.trim() ?? '';
    const tokenRequest = {
      label,
      scopes,
      readOnly: !form.has('publish'),
      days: Number(form.get('days')),
    };
    const { token } = await database.record((transaction) =>
      createUserToken(transaction, caller, tokenRequest),
    );
    const notice = html`<div class="notice good stack" role="status">
      <p>Your new token is shown only this once. This command configures it for npm and skillyard:</p>
      ${renderCommand(formatTokenCommand(getBaseUrl(ctx, settings), token))}
    </div>`;
    return sendTokensPage(ctx, caller, notice);
  });

  app.post('/-/tokens/:id/revoke', async (ctx) => {
    const caller = await auth.identify(ctx);
    await readSameOriginForm(ctx, settings);
    requireTokenCreator(caller);
    await revokeToken(database, ctx.req.param('id'), caller.user);
    return ctx.redirect(tokensUrl, 303);
  });

  app.get('/-/login/:id', async (ctx) => {
    const caller = await auth.identify(ctx);
    requireTokenCreator(caller);
    const main = html`<form class="card stack narrow" method="post">
      <h1>Log npm in?</h1>
      <p>The terminal that showed this link gets a token that reads and publishes as ${caller.user}, for up to ${DEFAULT_TOKEN_DAYS} days.</p>
      <p class="notice warn">Continue only if you have just run <code>npm login</code> yourself. If someone sent you this link, they would get the token.</p>
      <button class="primary">Log npm in</button>
    </form>`;
    return sendPage(ctx, settings, { title: 'Log npm in', main });
  });

  app.post('/-/login/:id', async (ctx) => {
    await readSameOriginForm(ctx, settings);
    await confirmLogin(database, await auth.identify(ctx), ctx.req.param('id'));
    const main = html`<div class="card stack narrow"><h1>Confirmed</h1><p>Go back to your terminal.</p></div>`;
    return sendPage(ctx, settings, { title: 'Confirmed', main });
  });
}

function renderToken(token: Token, tokensUrl: string | false): Content {
  const { id, label, readOnly, scopes, onlyPackage, created, expires } = token;
  return html`<tr>
    <th scope="row">${label} <code class="muted">${id}</code></th>
    <td>${readOnly ? 'read' : 'read, publish'}</td><td>${onlyPackage ?? (scopes.join(', ') || 'all')}</td>
    <td>${renderDate(created)}</td><td>${expires ? renderDate(expires) : 'never'}</td>
    <td>${tokensUrl && html`<form method="post" action="${tokensUrl}/${id}/revoke"><button aria-label="Revoke ${label || id}">Revoke</button></form>`}</td>
  </tr>`;
}

function renderForm(tokensUrl: string): Content {
  return html`<form class="card stack" method="post" action="${tokensUrl}">
    <h2>A new token</h2>
    <div class="row">
      <label class="field">Label <input name="label" maxlength="100" placeholder="laptop" required></label>
      <label class="field">Days <input name="days" type="number" min="1" max="${MAX_TOKEN_DAYS}" value="${DEFAULT_TOKEN_DAYS}" required></label>
      <label class="field">Only these scopes <input name="scopes" placeholder="all"></label>
    </div>
    <label><input type="checkbox" name="publish"> It can publish too</label>
    <div><button class="primary">Create token</button></div>
  </form>`;
}
