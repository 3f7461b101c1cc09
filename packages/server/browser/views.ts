import pLimit from 'p-limit';
import { createParagraphs, getElementById, morphContent } from './dom.ts';
import { applyFilter, highlightCurrentRow } from './list.ts';
import { getErrorLines, showRefreshError } from './messages.ts';
import { sendRequest } from './request.ts';
import { getToken } from './token.ts';

const VIEWS = ['skills', 'parts', 'conflicts', 'choices'];

/** The fragment currently rendered in each page area. */
const renderedFragments = new Map<string, { path: string; etag: string }>();
/** Counts refreshes and changes, so that the response to an outdated request can be dropped. */
let latestRequestId = 0;
let pendingChangeCount = 0;

/** Inserts each `<template>` in `markup` into the element whose id is its `data-for`. */
export function applyMarkup(markup: string): void {
  const container = document.createElement('template');
  container.innerHTML = markup;
  for (const { dataset, content } of container.content.querySelectorAll('template')) {
    morphContent(dataset.for ?? '', content.childNodes);
    if (dataset.for === 'list') applyFilter();
  }
}

async function showFragment(area: string, path: string, requestId: number): Promise<void> {
  const previousFragment = renderedFragments.get(area);
  const headers =
    previousFragment?.path === path ? { 'if-none-match': previousFragment.etag } : undefined;
  const response = await sendRequest(`/settings/fragments/${path}`, { headers });
  const markup = await response.text();
  if (response.status === 304 || requestId !== latestRequestId) return;
  renderedFragments.set(area, { path, etag: response.headers.get('etag') ?? '' });
  applyMarkup(markup);
}

function showNoSkill(lines: readonly string[]): void {
  renderedFragments.delete('detail');
  morphContent('detail', createParagraphs(lines));
}

async function showSkill(name: string, file: string, requestId: number): Promise<void> {
  const selectedName = highlightCurrentRow(name);
  if (!selectedName) return showNoSkill([]);
  const path = `skill/${encodeURIComponent(selectedName)}?${new URLSearchParams({ file })}`;
  await showFragment('detail', path, requestId).catch((error) => {
    if (requestId === latestRequestId) showNoSkill(getErrorLines(error));
  });
}

/**
 * Returns the segments of the URL fragment. Uses query decoding, which does not throw on a
 * malformed `%`.
 */
function parseLocationHash(): string[] {
  const decodeSegment = (segment: string) => new URLSearchParams(`=${segment}`).get('') ?? '';
  return location.hash.slice(1).split('/').map(decodeSegment);
}

/**
 * A view stays hidden until the server has responded, so that an error never looks like an empty
 * list.
 */
function showView(view: string): void {
  const isReady = Boolean(getToken()) && renderedFragments.has('overview');
  getElementById('sign-in').hidden = Boolean(getToken());
  getElementById('problems').hidden = !isReady;
  for (const viewName of VIEWS) {
    getElementById(`${viewName}-view`).hidden = viewName !== view || !isReady;
    getElementById(`${viewName}-tab`).ariaCurrent = viewName === view ? 'page' : null;
  }
}

async function updatePage(): Promise<void> {
  const requestId = ++latestRequestId;
  const [requestedView = '', name = '', file = ''] = parseLocationHash();
  const view = VIEWS.includes(requestedView) ? requestedView : 'skills';
  showView(view);
  if (!getToken()) return;
  // While a change is pending, the stale server state would revert its checkbox.
  const isIdle = pendingChangeCount === 0;
  try {
    if (isIdle) await showFragment('overview', 'overview', requestId);
    if (requestId !== latestRequestId) return;
    showView(view);
    if (view === 'skills') await showSkill(name, file, requestId);
    else if (isIdle || !renderedFragments.has(view))
      await showFragment(view, `${view}?page=${Number(name)}`, requestId);
    if (isIdle) showRefreshError([]);
  } catch (error) {
    showRefreshError(getErrorLines(error));
    if (requestId === latestRequestId) showView(view);
  }
}

let latestUpdate: Promise<void> | undefined;

/** Resolves once the page is up to date, even if a later refresh superseded this call. */
export async function refreshPage(): Promise<void> {
  latestUpdate = updatePage();
  let awaitedUpdate: Promise<void> | undefined;
  while (awaitedUpdate !== latestUpdate) {
    awaitedUpdate = latestUpdate;
    await awaitedUpdate;
  }
}

const changeQueue = pLimit(1);

/** Runs changes serially, so that the last click determines the state, then refreshes the page. */
export function enqueueChange<T>(operation: () => Promise<T>): Promise<T> {
  latestRequestId++;
  pendingChangeCount++;
  return changeQueue(operation).finally(async () => {
    // Clears the ETags: a checkbox may differ from the server's state although the markup is
    // unchanged.
    for (const fragment of renderedFragments.values()) fragment.etag = '';
    if (--pendingChangeCount === 0) await refreshPage();
  });
}
