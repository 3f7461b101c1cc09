import { basename } from 'node:path';
import { type Diagnostic, formatCount } from '@skillyard/core/base';
import type { ComponentConflict, Conflict } from '@skillyard/core/commands';
import { formatSourceLabel } from '@skillyard/core/commands';
import { normalizeName } from '@skillyard/core/kinds';
import type { Snapshot } from '@skillyard/core/runtime';
import { type Html, html } from '@skillyard/web/html';
import { listAllConflicts } from '../conflicts.ts';
import {
  type CandidateContents,
  listCandidatePaths,
  readCandidateContents,
} from './candidate-contents.ts';
import { createElementId, renderResolutionForm } from './controls.ts';
import { renderDifferences } from './differences.ts';
import { fingerprintPaths } from './file-fingerprints.ts';
import { SCOPE_LABELS } from './labels.ts';
import { findStillLoadedWarnings, renderProblemList } from './problems.ts';

const PAGE_SIZE = 20;
const CONFLICT_STATES = {
  tie: ['warn', 'Unresolved', 'The first is used until you choose, and skillyard check fails.'],
  personal: [
    'warn',
    'Hidden',
    "In some agents, your personal skill shadows the project's. Rename yours.",
  ],
  loaded: [
    'warn',
    'Still loaded',
    'Resolved, but some agents still load the shadowed skill. Rename it.',
  ],
  settled: ['good', 'Resolved', 'Decided by priority or by a recorded resolution.'],
} as const;

type AnyConflict = Conflict | ComponentConflict;
type CandidateView = AnyConflict['rivals'][number] & CandidateContents;

function findConflictWarnings(snapshot: Snapshot, { rivals }: AnyConflict): Diagnostic[] {
  return findStillLoadedWarnings(snapshot).filter(({ path }) =>
    rivals.some((candidate) => candidate.path === path),
  );
}

function getConflictState(snapshot: Snapshot, conflict: AnyConflict): keyof typeof CONFLICT_STATES {
  const isLoaded =
    conflict.kind === 'settled' && findConflictWarnings(snapshot, conflict).length > 0;
  return isLoaded ? 'loaded' : conflict.kind;
}

/** Lists the conflicts that require user action. */
export function listUnresolvedConflicts(snapshot: Snapshot): AnyConflict[] {
  return listAllConflicts(snapshot).filter(
    (conflict) => getConflictState(snapshot, conflict) !== 'settled',
  );
}

function renderActions(
  { name, kind }: AnyConflict,
  candidate: CandidateView,
  isWinner: boolean,
): Html {
  const { origin, can, extension, scope } = candidate;
  const suffix = extension ? basename(extension.name) : scope.replace('global', 'personal');
  const suggestion = normalizeName(`${name.replace(/^\w+:/, '')}-${suffix}`);
  const nameInput = html`<input id="${createElementId('as', name, candidate.path)}" name="as" value="${suggestion}" aria-label="New name for ${name} of ${origin}" required>`;
  const hasUseButton = can.includes('use') && (kind === 'tie' || !isWinner);
  return html`<div class="row actions">
    ${hasUseButton && renderResolutionForm(name, { use: origin }, html`<button class="primary">Use this one</button>`)}
    ${can.includes('exclude') && renderResolutionForm(name, { from: origin, exclude: true }, html`<button>Exclude</button>`)}
    ${can.includes('rename') && renderResolutionForm(name, { from: origin }, [nameInput, html`<button>Rename</button>`])}
  </div>`;
}

function renderCandidate(conflict: AnyConflict, candidate: CandidateView, isWinner: boolean): Html {
  return html`<div class="card rival" id="${createElementId('side', conflict.name, candidate.path)}" data-origin="${candidate.origin}">
    <h3 class="row">
      <code>${formatSourceLabel(candidate)}</code>
      <span class="badge">${SCOPE_LABELS[candidate.scope]}</span>
      ${isWinner && html`<span class="badge accent">${candidate.enabled ? 'In use' : 'Has the name, but is disabled'}</span>`}
    </h3>
    <p class="muted">${candidate.description}</p>
    ${candidate.excerpt}
    ${renderActions(conflict, candidate, isWinner)}
  </div>`;
}

function renderConflict(snapshot: Snapshot, conflict: AnyConflict): Html {
  const { name, rivals } = conflict;
  const [severity, label, explanation] = CONFLICT_STATES[getConflictState(snapshot, conflict)];
  const warnings = findConflictWarnings(snapshot, conflict);
  const candidates = rivals.map((candidate) => ({
    ...candidate,
    ...readCandidateContents(snapshot, candidate),
  }));
  const [winner, ...otherCandidates] = candidates;
  return html`<section class="conflict stack" id="${createElementId('conflict', name, ...rivals.map(({ path }) => path).sort())}" tabindex="-1">
    <div class="row"><h2>${name}</h2><span class="badge ${severity}">${label}</span><span class="muted">${explanation}</span></div>
    ${warnings.length > 0 && html`<div class="notice warn">${renderProblemList(snapshot, warnings)}</div>`}
    <div class="rivals">${candidates.map((candidate) => renderCandidate(conflict, candidate, candidate === winner))}</div>
    ${winner && otherCandidates.map((candidate) => renderDifferences(name, winner, candidate))}
  </section>`;
}

/** Returns page `requestedPage` of the conflicts, with unresolved conflicts first. */
function paginateConflicts(snapshot: Snapshot, requestedPage: number) {
  const conflicts = [
    ...new Set([...listUnresolvedConflicts(snapshot), ...listAllConflicts(snapshot)]),
  ];
  const pageCount = Math.ceil(conflicts.length / PAGE_SIZE);
  const page = Math.max(1, Math.min(Math.floor(requestedPage), pageCount));
  return {
    count: conflicts.length,
    pageCount,
    page,
    pageConflicts: conflicts.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE),
  };
}

export function fingerprintConflicts(snapshot: Snapshot, requestedPage: number): string {
  const { pageConflicts } = paginateConflicts(snapshot, requestedPage);
  return fingerprintPaths(
    pageConflicts.flatMap(({ rivals }) =>
      rivals.flatMap((candidate) => listCandidatePaths(snapshot, candidate)),
    ),
  );
}

export function renderConflicts(snapshot: Snapshot, requestedPage: number): Html {
  const { count, pageCount, page, pageConflicts } = paginateConflicts(snapshot, requestedPage);
  return html`<template data-for="conflicts-view">
    <div>
      <h1>Conflicts</h1>
      <p class="muted">${formatCount(count, 'name')} with more than one skill or component. A resolution is saved in the manifest, and can be removed under <a href="#choices">Resolutions</a>.</p>
    </div>
    ${count === 0 && html`<p class="card empty">Every name has one owner. There are no conflicts to resolve.</p>`}
    ${pageConflicts.map((conflict) => renderConflict(snapshot, conflict))}
    ${
      pageCount > 1 &&
      html`<nav class="row" aria-label="Pages">
        ${page > 1 && html`<a href="#conflicts/${page - 1}">Previous</a>`}
        <span class="muted">Page ${page} of ${pageCount}</span>
        ${page < pageCount && html`<a href="#conflicts/${page + 1}">Next</a>`}
      </nav>`
    }
  </template>`;
}
