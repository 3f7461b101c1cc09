import { formatNumber } from '@skillyard/core/base';
import {
  type ComponentInfo,
  formatAgentNames,
  formatSourceLabel,
  INACTIVE_LABELS,
  listCatalogComponents,
} from '@skillyard/core/commands';
import { formatItemId, getItemNoun } from '@skillyard/core/kinds';
import type { Snapshot } from '@skillyard/core/runtime';
import { type Html, html } from '@skillyard/web/html';
import { getEnableHint } from '../enable-hint.ts';
import { renderCapabilities } from './capabilities.ts';
import { createElementId, renderEnabledToggle } from './controls.ts';

/** Renders one row per distinct message, with the agents that it applies to. */
function renderByAgent(term: string, messagesByAgent: Record<string, string> = {}): Html | false {
  const rows = [...Map.groupBy(Object.entries(messagesByAgent), ([, text]) => text)].map(
    ([text, group]) => html`<dd>${formatAgentNames(group.map(([agent]) => agent))}: ${text}</dd>`,
  );
  return rows.length > 0 && html`<dt>${term}</dt>${rows}`;
}

function renderAgents({ off, agents, leftOut, approvals }: ComponentInfo): Html {
  const term = off && agents.length > 0 ? 'Still in' : 'Goes to';
  return html`<dl class="fields agents">
    <dt>${term}</dt><dd>${formatAgentNames(agents) || 'No agent'}</dd>
    ${renderByAgent('Not for', leftOut)}
    ${renderByAgent('Left to you', approvals)}
  </dl>`;
}

function renderComponent(snapshot: Snapshot, component: ComponentInfo): Html {
  const { kind, name, description, off, enabled, extension, formerName, overrides } = component;
  const id = formatItemId(component);
  const enableHint = getEnableHint(snapshot, component);
  return html`<article class="card part" id="${createElementId('part', id)}" data-part="${id}">
    <header>
      <div class="row">
        <h3>${name}</h3>
        <span class="badge accent">${getItemNoun(kind)}</span>
        ${off && html`<span class="badge ${enableHint && 'warn'}">${INACTIVE_LABELS[off][0]}</span>`}
        ${formerName && html`<span class="badge">Was ${formerName}</span>`}
      </div>
      ${extension && renderEnabledToggle('parts', id, enabled, Boolean(enableHint))}
    </header>
    ${description && html`<p class="muted">${description}</p>`}
    ${overrides && html`<p><a href="#conflicts">Shadows ${overrides.join(', ')}</a></p>`}
    ${renderAgents(component)}
    ${renderCapabilities(component.powers)}
    ${enableHint && html`<p class="notice warn">${enableHint}</p>`}
  </article>`;
}

function renderSource(snapshot: Snapshot, components: [ComponentInfo, ...ComponentInfo[]]): Html {
  const [first] = components;
  return html`<section class="stack">
    <div class="row">
      <h2><code>${formatSourceLabel(first)}</code></h2>
      ${!first.extension && html`<span class="muted">An unmanaged file, which cannot be disabled here</span>`}
      ${first.installedIn === 'local' && html`<span class="muted">Local: yours alone, in this project</span>`}
      ${first.installedIn === 'global' && html`<span class="muted">Global: the enabled state applies to every project</span>`}
    </div>
    <div class="parts">${components.map((component) => renderComponent(snapshot, component))}</div>
  </section>`;
}

export function renderComponents(snapshot: Snapshot): Html {
  const components = listCatalogComponents(snapshot.catalog, snapshot.enabledStates);
  const enabledCount = components.filter(({ enabled }) => enabled).length;
  const componentsBySource = Map.groupBy(
    components,
    (component) => `${component.installedIn} ${formatSourceLabel(component)}`,
  );
  return html`<template data-for="parts-view">
    <div>
      <h1>Plugin components</h1>
      <p class="muted">${formatNumber(enabledCount)} of ${formatNumber(components.length)} enabled. An agent that is not listed is not used here, or does not support that kind.</p>
    </div>
    ${components.length === 0 && html`<p class="card empty">No extension here has subagents, commands, MCP servers or hooks.</p>`}
    ${[...componentsBySource.values()].map((group) => renderSource(snapshot, group))}
  </template>`;
}
