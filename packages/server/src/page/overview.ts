import { basename } from 'node:path';
import { formatNumber } from '@skillyard/core/base';
import type { Skill } from '@skillyard/core/commands';
import { estimatePromptCost } from '@skillyard/core/kinds';
import type { Snapshot } from '@skillyard/core/runtime';
import { type Html, html } from '@skillyard/web/html';
import { renderTokenCost } from '@skillyard/web/token-cost';
import { listUnresolvedConflicts } from './conflicts.ts';
import { createElementId, renderEnabledToggle } from './controls.ts';
import { buildSkillLink, SCOPE_LABELS } from './labels.ts';
import { renderProblems } from './problems.ts';

function renderRow(skill: Skill): Html {
  const { name, description, enabled, extension } = skill;
  return html`<li id="${createElementId('skill', name)}" data-name="${name}">
<a href="${buildSkillLink(name)}"><b>${name}</b>${extension && html` <small>${extension.name}</small>`} <span>${description}</span></a>
${renderEnabledToggle('skills', name, enabled)}</li>`;
}

function renderGroups(skills: readonly Skill[]): Html[] {
  return Object.entries(SCOPE_LABELS).flatMap(([scope, heading]) => {
    const rows = skills.filter((skill) => skill.scope === scope).map(renderRow);
    if (rows.length === 0) return [];
    return html`<section id="${scope}-skills"><h2 class="label">${heading} <span>${formatNumber(rows.length)}</span></h2><ul>${rows}</ul></section>`;
  });
}

function renderTokenSummary(skills: readonly Skill[]): Html {
  const enabledSkills = skills.filter((skill) => skill.enabled);
  return html`<div class="summary">
    <div>
      <h1>Skills</h1>
      <p class="muted">${formatNumber(enabledSkills.length)} of ${formatNumber(skills.length)} enabled for an agent's next turn</p>
    </div>
    <section class="card"><h2 class="label">Estimated tokens of the enabled skills</h2>${renderTokenCost(estimatePromptCost(skills))}</section>
  </div>`;
}

/**
 * Renders the overview as `<template>`s. The page's script puts each into the element whose id is
 * its `data-for`.
 */
export function renderOverview(snapshot: Snapshot): Html {
  const { catalog, entries } = snapshot;
  const skills = entries.map(({ skill }) => skill);
  const unresolvedCount = listUnresolvedConflicts(snapshot).length;
  const root = catalog.project?.root;
  const emptyMessage = html`<p class="empty">No skills yet. Run <code>skillyard add</code>, or put a directory with a SKILL.md in <code>.agents/skills</code>.</p>`;
  return html`<template data-for="place">${root ? basename(root) : 'Global skills'}</template>
    <template data-for="open-count">${unresolvedCount > 0 && html`<span class="badge warn">${formatNumber(unresolvedCount)}</span>`}</template>
    <template data-for="summary">${renderTokenSummary(skills)}</template>
    <template data-for="problems">${renderProblems(snapshot)}</template>
    <template data-for="list">${skills.length > 0 ? renderGroups(skills) : emptyMessage}</template>`;
}
