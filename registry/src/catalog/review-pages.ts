import { type Content, html, toTrustedHtml } from '@skillyard/web/html';
import semver from 'semver';
import { type Caller, requireFullToken } from '../access/grant.ts';
import type { Authenticator } from '../http/auth.ts';
import { recordFetch } from '../http/requests.ts';
import { sendArchive } from '../http/responses.ts';
import type { App, RequestContext, Services } from '../http/services.ts';
import { getPublicOrigins } from '../mirror/origins.ts';
import { findPackage, selectVersions } from '../packages/records.ts';
import {
  createSubmissionFilter,
  getPublisher,
  throwSubmissionNotFound,
} from '../review/decisions.ts';
import { findSubmission, listSubmissions, type Submission } from '../review/submissions.ts';
import { renderOrigin } from './extension-layout.ts';
import { readSameOriginForm, renderTable } from './forms.ts';
import { sendPage } from './send-page.ts';
import { buildVersionLinks, getPathPrefix, renderDate } from './site.ts';

/** Adds the pages on which owners and reviewers approve or reject pending versions. */
export function addReviewPages(app: App, services: Services, auth: Authenticator): void {
  const { database, settings, jobs, pages } = services;
  const root = getPathPrefix(settings);

  async function loadRequestedSubmission(ctx: RequestContext) {
    const caller = await auth.identify(ctx);
    const isVisible = await createSubmissionFilter(database, caller);
    const submission = await findSubmission(database, ctx.req.param('id') ?? '');
    if (!submission || !isVisible(submission)) throwSubmissionNotFound();
    return { caller, submission, pageUrl: `${root}/-/reviews/${submission.id}` };
  }

  /** Returns the highest served version lower than the submission's, or else `latest`. */
  async function findPredecessor({ name, version }: Submission) {
    const record = await findPackage(database, name);
    const versions = record ? await selectVersions(database, record).execute() : [];
    versions.sort((a, b) => semver.rcompare(a.version, b.version));
    const lowerVersion = versions.find((candidate) => semver.lt(candidate.version, version));
    return lowerVersion ?? versions.find((candidate) => candidate.version === record?.listed);
  }

  app.get('/-/reviews', async (ctx) => {
    const isVisible = await createSubmissionFilter(database, await auth.identify(ctx));
    const rows = (await listSubmissions(database)).filter(isVisible).map(
      (submission) => html`<tr>
        <th scope="row"><a href="${root}/-/reviews/${submission.id}">${submission.name}@${submission.version}</a></th>
        <td>${getPublisher(submission) ?? 'imported'}</td><td>${renderDate(submission.submitted)}</td>
      </tr>`,
    );
    const main = html`<div class="stack">
      <h1>Waiting for review</h1>
      ${rows.length > 0 ? renderTable(['Version', 'By', 'Since'], rows) : html`<p class="card empty">You have no pending submissions and none to review.</p>`}
    </div>`;
    return sendPage(ctx, settings, { title: 'Reviews', main });
  });

  app.get('/-/reviews/:id', async (ctx) => {
    const { caller, submission, pageUrl: reviewUrl } = await loadRequestedSubmission(ctx);
    const { name, version, details } = submission;
    const previous = await findPredecessor(submission);
    const origin = (await getPublicOrigins(database, name)).get(version);
    const content = await pages.run('renderChanges', {
      name,
      before: previous,
      after: submission,
      path: ctx.req.query('path'),
      pageUrl: reviewUrl,
      isReview: true,
    });
    recordFetch(ctx, services, 'page', name, version);
    const requestedSettings = [
      ...details.tags.map((tag) => `the tag ${tag}`),
      details.access && `${details.access} access`,
    ].filter(Boolean);
    const main = html`<div class="stack">
      <div>
        <div class="row"><h1>${name}</h1><span class="badge">${version}</span><span class="badge warn">waiting for review</span></div>
        <p class="lead">
          ${getPublisher(submission) ? `Published by ${getPublisher(submission)}` : html`Imported${renderOrigin(origin)}`} on ${renderDate(submission.submitted)}${requestedSettings.length > 0 && `, with ${requestedSettings.join(' and ')}`}.
          ${previous ? html`Compared with <a href="${buildVersionLinks(root, name, previous.version).home}">${previous.version}</a>.` : 'It is the first version.'}
          <a href="${reviewUrl}/package.tgz">Download it</a>
        </p>
      </div>
      ${toTrustedHtml(content)}
      ${renderDecision(caller, submission, reviewUrl)}
    </div>`;
    return sendPage(ctx, settings, { title: `Review ${name}@${version}`, main });
  });

  app.get('/-/reviews/:id/package.tgz', async (ctx) => {
    const { name, version, integrity } = (await loadRequestedSubmission(ctx)).submission;
    recordFetch(ctx, services, 'page', name, version);
    return sendArchive(ctx, services, integrity);
  });

  app.post('/-/reviews/:id/approve', async (ctx) => {
    await readSameOriginForm(ctx, settings);
    const { caller, submission } = await loadRequestedSubmission(ctx);
    requireFullToken(caller);
    await jobs.run('approveSubmission', submission.id, caller.user);
    return ctx.redirect(buildVersionLinks(root, submission.name, submission.version).home, 303);
  });

  app.post('/-/reviews/:id/reject', async (ctx) => {
    const reason = (await readSameOriginForm(ctx, settings)).get('reason')?.trim() ?? '';
    const { caller, submission } = await loadRequestedSubmission(ctx);
    requireFullToken(caller);
    await jobs.run('rejectSubmission', submission.id, caller.user, reason);
    return ctx.redirect(`${root}/-/reviews`, 303);
  });
}

function renderDecision(caller: Caller, submission: Submission, reviewUrl: string): Content {
  if (caller.readOnly)
    return html`<p class="card">You signed in with a read-only token, which cannot approve or reject.</p>`;
  const isPublisher = getPublisher(submission) === caller.user;
  return html`<div class="card stack">
    ${isPublisher ? html`<p>Another owner or reviewer has to approve it.</p>` : html`<form method="post" action="${reviewUrl}/approve"><button class="primary">Approve</button></form>`}
    <form class="row" method="post" action="${reviewUrl}/reject">
      <input name="reason" maxlength="1000" placeholder="Reason, for the audit log" aria-label="Reason, for the audit log">
      <button>${isPublisher ? 'Retract' : 'Reject'}</button>
    </form>
  </div>`;
}
