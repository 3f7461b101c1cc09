import { computeShortHash, formatCount } from '@skillyard/core/base';
import type {
  CapabilityChange,
  ChangeReport,
  ComponentInfo,
  ExtensionChange,
} from '@skillyard/core/commands';
import { formatAgentNames } from '@skillyard/core/commands';
import { formatItemId } from '@skillyard/core/kinds';
import type { Snapshot } from '@skillyard/core/runtime';
import { type Html, html } from '@skillyard/web/html';
import type { ResolutionResponse } from '../api-types.ts';
import { applyResolution, findCandidate, type ResolutionRequest } from '../conflicts.ts';
import { renderCapabilities } from './capabilities.ts';
import { describeProblem, findStillLoadedWarnings, shortenSnapshotPath } from './problems.ts';

/** Returns a resolution's confirmation question, button label and success message. */
function getResolutionMessages(snapshot: Snapshot, name: string, resolution: ResolutionRequest) {
  if ('forget' in resolution) {
    const question = `Remove the resolution for "${name}"?`;
    return { question, verb: 'Remove', done: `Removed the resolution for "${name}".` };
  }
  const undoHint = 'It can be removed under Resolutions.';
  if ('use' in resolution) {
    const question = `Use "${name}" of ${resolution.use}?`;
    return { question, verb: 'Use it', done: `"${name}" comes from ${resolution.use}.`, undoHint };
  }
  const subject = `"${name}" of ${resolution.from}`;
  if ('exclude' in resolution)
    return {
      question: `Exclude ${subject}?`,
      verb: 'Exclude',
      done: `${subject} is excluded.`,
      undoHint,
    };
  const isDirectoryMove = findCandidate(snapshot, name, resolution)?.extension === null;
  return {
    question: `Rename ${subject} to "${resolution.as}"?`,
    verb: 'Rename',
    done: `${subject} is now "${resolution.as}".`,
    undoHint: isDirectoryMove
      ? 'This moves its directory; skillyard undo moves it back.'
      : undoHint,
  };
}

function describeVersionChange({ name, from, to }: ExtensionChange): string {
  if (from === null) return `installs ${name} ${to}`;
  if (to === null) return `removes ${name} ${from}`;
  return from === to ? `changes ${name} ${to}` : `moves ${name} from ${from} to ${to}`;
}

function renderGainedCapabilities(
  subject: string,
  { gained, changedScripts }: CapabilityChange,
): Html | undefined {
  return (
    (gained || changedScripts) &&
    html`<li><b>${subject}</b>${renderCapabilities(gained)}${changedScripts && html`<p>Changed scripts: ${changedScripts.join(', ')}</p>`}</li>`
  );
}

function renderExtension(extension: ExtensionChange): Html {
  const { skills, parts = [] } = extension;
  const names = skills.map(({ name }) => name).join(', ');
  return html`<section class="also">
    <h3>This also ${describeVersionChange(extension)}</h3>
    ${names && html`<p class="muted">${formatCount(skills.length, 'skill')}: ${names}</p>`}
    <ul>${[...skills, ...parts].map((itemChange) => renderGainedCapabilities(itemChange.name, itemChange))}${renderGainedCapabilities('Outside its skills', extension)}</ul>
  </section>`;
}

function renderComponentChanges(components: readonly ComponentInfo[]): Html | false {
  const rows = components.map(
    (component) =>
      html`<li><b>${formatItemId(component)}</b> of ${component.origin} goes to ${formatAgentNames(component.agents) || 'no agent'}.${component.enabled && renderCapabilities(component.powers)}</li>`,
  );
  return (
    rows.length > 0 && html`<section class="also"><h3>Afterwards</h3><ul>${rows}</ul></section>`
  );
}

/** Returns the report's notes, and its warnings that the page does not already show. */
function listNewMessages(
  previousSnapshot: Snapshot,
  { notes, diagnostics }: ChangeReport,
): string[] {
  const existingWarnings = new Set(
    [...previousSnapshot.diagnostics, ...findStillLoadedWarnings(previousSnapshot)].map(
      (diagnostic) => describeProblem(previousSnapshot, diagnostic),
    ),
  );
  const warnings = diagnostics.map((diagnostic) => describeProblem(previousSnapshot, diagnostic));
  return [...notes, ...warnings.filter((line) => !existingWarnings.has(line))];
}

function renderConfirmation(
  snapshot: Snapshot,
  { question, verb, undoHint }: ReturnType<typeof getResolutionMessages>,
  report: ChangeReport,
): Html {
  const files = report.files.map((path) => shortenSnapshotPath(snapshot, path)).join(' and ');
  const needsApproval = report.extensions.some((extension) => extension.needsApproval);
  return html`<template data-for="question"><form method="dialog" class="stack">
    <h2 id="question-title">${question}</h2>
    <p class="muted">${files && `This changes ${files}.`} ${undoHint}</p>
    ${report.extensions.map(renderExtension)}
    ${renderComponentChanges(report.parts)}
    ${listNewMessages(snapshot, report).map((line) => html`<p class="notice warn">${line}</p>`)}
    ${needsApproval && html`<p class="notice bad">That needs an approval, which this page cannot give. Run <code>skillyard install</code> on a terminal first, with <code>-g</code> for a global extension.</p>`}
    <div class="row answers"><button>Cancel</button>${!needsApproval && html`<button class="primary" value="yes">${verb}</button>`}</div>
  </form></template>`;
}

/**
 * A resolution also installs any pending manifest changes, so it is applied only if `shown` equals
 * the fingerprint of the current preview. Otherwise the response is a confirmation question with
 * that preview.
 */
export async function previewOrApplyResolution(
  snapshot: Snapshot,
  name: string,
  { resolution, shown }: { resolution: ResolutionRequest; shown?: string | undefined },
): Promise<ResolutionResponse> {
  const messages = getResolutionMessages(snapshot, name, resolution);
  const preview = await applyResolution(snapshot, name, resolution, { dryRun: true });
  const previewFingerprint = computeShortHash(JSON.stringify([preview.extensions, preview.parts]));
  if (shown !== previewFingerprint)
    return {
      question: String(renderConfirmation(snapshot, messages, preview)),
      shown: previewFingerprint,
    };
  const report = await applyResolution(snapshot, name, resolution);
  const versionChanges = report.extensions.map(
    (extension) => `This also ${describeVersionChange(extension)}.`,
  );
  return {
    done: [messages.done, ...versionChanges, messages.undoHint ?? []].flat(),
    warnings: listNewMessages(snapshot, report),
  };
}
