import { formatCount } from '@skillyard/core/base';
import { listRecordedResolutions, type RecordedResolution } from '@skillyard/core/commands';
import type { Snapshot } from '@skillyard/core/runtime';
import { type Html, html } from '@skillyard/web/html';
import { createElementId, renderResolutionForm } from './controls.ts';
import { shortenSnapshotPath } from './problems.ts';

function renderResolution(snapshot: Snapshot, resolution: RecordedResolution): Html {
  const { name, use, rename = {}, exclude = [], manifest, isGlobal, isLocal } = resolution;
  const effects = [
    ...(use ? [`${use} gets the name.`] : []),
    ...Object.entries(rename).map(
      ([origin, to]) => `The one from ${origin} is renamed to "${to}".`,
    ),
    ...exclude.map((origin) => `The one from ${origin} is excluded.`),
  ];
  const button = html`<button aria-label="Remove the resolution for ${name}">Remove</button>`;
  return html`<li class="choice" id="${createElementId('choice', manifest, name)}" tabindex="-1">
    <div><b>${name}</b> <small>${shortenSnapshotPath(snapshot, manifest)}</small><p>${effects.join(' ')}</p></div>
    ${renderResolutionForm(name, { forget: true, global: isGlobal, local: isLocal }, button)}
  </li>`;
}

export function renderResolutions(snapshot: Snapshot): Html {
  const rows = listRecordedResolutions(snapshot.catalog).map((resolution) =>
    renderResolution(snapshot, resolution),
  );
  return html`<template data-for="choices-view">
    <div>
      <h1>Resolutions</h1>
      <p class="muted">${formatCount(rows.length, 'name')} with a resolution in a manifest. Removing one deletes all its settings for that name.</p>
    </div>
    ${rows.length > 0 ? html`<ul class="card choices">${rows}</ul>` : html`<p class="card empty">No resolution is recorded.</p>`}
  </template>`;
}
