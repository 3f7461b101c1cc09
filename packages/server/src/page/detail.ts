import { basename, dirname, posix } from 'node:path';
import { formatSourceLabel } from '@skillyard/core/commands';
import { normalizeName } from '@skillyard/core/kinds';
import {
  listSkillFiles,
  loadEntry,
  matchEntry,
  readSkillCapabilities,
  readSkillFile,
  type Snapshot,
  type SnapshotEntry,
} from '@skillyard/core/runtime';
import { renderFile } from '@skillyard/web/files';
import { type Html, html } from '@skillyard/web/html';
import { renderSkill } from '@skillyard/web/skill';
import { fingerprintPaths, listSkillPaths } from './file-fingerprints.ts';
import { buildSkillLink, SCOPE_LABELS } from './labels.ts';
import { renderProblemList } from './problems.ts';

/** Renders a skill as the registry's catalog does, or its `file`. */
function renderEntry(entry: SnapshotEntry, file: string | undefined): Html {
  const { skill, item } = entry;
  const { name, scope, enabled, manualOnly, overrides, edited, formerName, editions } = skill;
  const getLinkUrl = (path: string) =>
    buildSkillLink(name, posix.join(posix.dirname(file ?? ''), path));
  const content = file
    ? html`<h2><a href="${buildSkillLink(name)}">${name}</a> / ${file}</h2>
        <div class="card">${renderFile(file, readSkillFile(item, file), { getLinkUrl })}</div>`
    : renderSkill(
        {
          ...loadEntry(entry),
          files: listSkillFiles(item),
          capabilities: readSkillCapabilities(item, edited),
        },
        { getLinkUrl },
      );
  return html`<p class="row source-line">
      <span class="badge accent">${SCOPE_LABELS[scope]}</span>
      <code class="muted">${formatSourceLabel(skill)}</code>
      ${!enabled && html`<span class="badge">Disabled</span>`}
      ${manualOnly && html`<span class="badge">Not offered to models</span>`}
      ${edited && html`<span class="badge warn">Edited</span>`}
      ${formerName && html`<span class="badge">Was ${formerName}</span>`}
      ${editions && html`<span class="muted">Differs in ${editions.join(', ')}</span>`}
      ${overrides && html`<a href="#conflicts">Shadows ${overrides.join(', ')}</a>`}
    </p>
    ${content}`;
}

/** An unreadable skill has no name, so `name` is matched against its directory name. */
function renderMissing(snapshot: Snapshot, name: string): Html {
  const errors = snapshot.diagnostics.filter(({ severity, path }) => severity === 'error' && path);
  const matchingErrors = errors.filter(({ path = '' }) =>
    [path, dirname(path)].some(
      (candidatePath) => normalizeName(basename(candidatePath)) === normalizeName(name),
    ),
  );
  if (errors.length === 0) return html`<p>There is no skill called "${name}" here.</p>`;
  const problem =
    matchingErrors.length > 0 ? 'cannot be read' : 'is gone, or is among those that cannot be read';
  return html`<div class="notice bad"><p>"${name}" ${problem}:</p>${renderProblemList(snapshot, matchingErrors.length > 0 ? matchingErrors : errors)}</div>`;
}

export function renderDetail(snapshot: Snapshot, name: string, file: string | undefined): Html {
  const entry = matchEntry(snapshot.entries, name);
  return html`<template data-for="detail">${entry ? renderEntry(entry, file) : renderMissing(snapshot, name)}</template>`;
}

/** An open `file` may be outside the skill's directory, so its content is its fingerprint. */
export function fingerprintDetail(
  snapshot: Snapshot,
  name: string,
  file: string | undefined,
): string {
  const { item } = matchEntry(snapshot.entries, name) ?? {};
  if (!item) return '';
  return file
    ? readSkillFile(item, file).toString('latin1')
    : fingerprintPaths(listSkillPaths(item));
}
