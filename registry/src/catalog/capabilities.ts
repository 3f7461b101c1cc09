import { formatCount } from '@skillyard/core/base';
import { describeCapabilities, getAddedCapabilities } from '@skillyard/core/kinds';
import { type Content, html } from '@skillyard/web/html';
import type { PackageContents } from '../packages/contents.ts';
import type { Program } from '../packages/programs.ts';

function listCapabilityOwners({
  skills,
  components,
  capabilities,
  sectionCapabilities = {},
}: PackageContents) {
  const sections = Object.entries(sectionCapabilities).map(([name, capabilities]) => ({
    name: `${name}/`,
    capabilities,
  }));
  return [...components, ...skills, ...sections, { name: 'The extension', capabilities }];
}

/** With more files of one kind, their list starts collapsed. */
const MAX_EXPANDED_FILES = 10;

/** One item for each command, and one for all files of a kind that are programs themselves. */
function renderPrograms(programs: readonly Program[]): Content[] {
  const commands = programs
    .filter(({ command }) => command)
    .map(({ file, kind, command }) => html`<li><b>${file}</b>: ${kind}: ${command}</li>`);
  const filesByKind = Map.groupBy(
    programs.filter(({ command }) => !command),
    ({ kind }) => kind,
  );
  const files = [...filesByKind].map(([kind, group]) => {
    const paths = group.map(({ file }) => file).join(', ');
    return group.length > MAX_EXPANDED_FILES
      ? html`<li><details><summary><b>${kind}</b>: ${formatCount(group.length, 'file')}</summary>${paths}</details></li>`
      : html`<li><b>${kind}</b>: ${paths}</li>`;
  });
  return [...commands, ...files];
}

/** Renders everything that a version can run or permit. */
export function renderCapabilities(contents: PackageContents): Content {
  const capabilityItems = listCapabilityOwners(contents).flatMap(({ name, capabilities }) =>
    describeCapabilities(capabilities).map(
      (capability) => html`<li><b>${name}</b>: ${capability}</li>`,
    ),
  );
  const items = [...capabilityItems, ...renderPrograms(contents.programs)];
  return html`<section class="powers ${items.length > 0 && 'notice warn'}">
    <h3 class="label">Can run</h3>
    ${items.length > 0 ? html`<ul>${items}</ul>` : html`<p>No script, hook or permission was found.</p>`}
  </section>`;
}

/** Renders the capabilities that `after` adds to `before`, which matter most to a reviewer. */
export function renderNewCapabilities(before: PackageContents, after: PackageContents): Content {
  const previousCapabilities = new Map(
    listCapabilityOwners(before).map(({ name, capabilities }) => [name, capabilities]),
  );
  const addedCapabilities = listCapabilityOwners(after).flatMap(({ name, capabilities }) =>
    describeCapabilities(getAddedCapabilities(previousCapabilities.get(name), capabilities)).map(
      (capability) => html`<p><b>${name}</b> gains ${capability}</p>`,
    ),
  );
  const previousPrograms = new Set(before.programs.map((program) => JSON.stringify(program)));
  const addedPrograms = renderPrograms(
    after.programs.filter((program) => !previousPrograms.has(JSON.stringify(program))),
  );
  const programs =
    addedPrograms.length > 0 && html`<p>The package gains:</p><ul>${addedPrograms}</ul>`;
  return (
    (addedCapabilities.length > 0 || programs) &&
    html`<div class="notice warn">${addedCapabilities}${programs}</div>`
  );
}
