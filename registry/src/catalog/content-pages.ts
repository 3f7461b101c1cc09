import {
  type FileTree,
  formatSize,
  getParentPath,
  getStringField,
  readBlob,
  resolvePortablePath,
  selectRecordsInDirectory,
  sortBy,
} from '@skillyard/core/base';
import { createSelectionMatcher } from '@skillyard/core/model';
import { readTreeJson } from '@skillyard/core/sources';
import { isDocument, MAX_DISPLAY_BYTES, renderFile, renderFileList } from '@skillyard/web/files';
import { type Html, html } from '@skillyard/web/html';
import { renderSkill } from '@skillyard/web/skill';
import { renderTokenCost } from '@skillyard/web/token-cost';
import { readPackage, readPackageContents } from '../packages/contents.ts';
import { throwNotFound } from '../packages/records.ts';
import { renderCard, renderSkillCard } from './browse-pages.ts';
import { renderCapabilities } from './capabilities.ts';
import type { Links } from './site.ts';
import type { VersionPage } from './version-page.ts';

function listFilesRecursively(tree: FileTree, directory: string) {
  const descendants = [...tree].filter(([path]) => !directory || path.startsWith(`${directory}/`));
  return sortBy(descendants, ([path]) => path).map(([path, file]) => ({ ...file, path }));
}

/**
 * Resolves relative paths in a document in `directory` to URLs of the package's files and
 * directories.
 */
function createLinkResolver(directory: string, tree: FileTree, links: Links) {
  const directories = new Set<string>();
  for (const path of tree.keys()) {
    for (let ancestor = getParentPath(path); ancestor; ancestor = getParentPath(ancestor))
      directories.add(ancestor);
  }
  return {
    getLinkUrl(relativePath: string) {
      const path = resolvePortablePath(directory, relativePath);
      if (path === '') return links.files;
      return path && (tree.has(path) || directories.has(path)) ? links.file(path) : undefined;
    },
  };
}

export function renderOverview(page: VersionPage, tree: FileTree): Html {
  const { record, summary, version, links } = page;
  const contents = readPackageContents(tree, record.name);
  const readme = [...tree.keys()].find((path) => /^readme\.md$/i.test(path));
  const metadata = Object.entries({
    License: getStringField(readTreeJson(tree, 'package.json'), 'license'),
    Size: formatSize(version.size),
    Keywords: summary.keywords.join(', '),
  }).map(([name, value]) => value && html`<dt>${name}</dt><dd>${value}</dd>`);
  const cards = contents.skills
    .filter(createSelectionMatcher())
    .map((skill) => renderSkillCard(skill, links.skill(skill.name)));
  for (const { name, description, file } of contents.components)
    cards.push(renderCard(name, links.file(file), undefined, description, file));
  return html`<div class="beside">
    <div class="stack">
      ${cards.length > 0 && html`<ul class="cards">${cards}</ul>`}
      ${readme && renderFileContent(page, tree, readme)}
    </div>
    <aside class="skill-facts">
      ${summary.skillCount > 0 && html`<section><h3>Token cost</h3>${renderTokenCost(summary.tokens)}</section>`}
      ${renderCapabilities(contents)}
      <section><h3>Package</h3><dl class="fields">${metadata}</dl></section>
    </aside>
  </div>`;
}

export function renderSkillContent(
  { record, links }: VersionPage,
  tree: FileTree,
  name: string,
): Html {
  const { contents, parsedSkills: discoveredSkills } = readPackage(tree, record.name);
  const skill = contents.skills.find((candidate) => candidate.name === name);
  const source = discoveredSkills.find(({ document }) => document?.name === name);
  if (!skill || !source?.document) throwNotFound(`The skill "${name}" of this version`);
  const files = selectRecordsInDirectory(contents.files, skill.directory).map(
    ([path, , size, executable]) => ({
      path,
      size,
      executable,
    }),
  );
  const view = { ...source.document, ...skill, files };
  return html`${renderSkill(view, createLinkResolver(source.directory, tree, links))}
    <p><a href="${links.source(source.path)}">View source</a></p>`;
}

export function renderDirectory({ links }: VersionPage, tree: FileTree, directory: string): Html {
  const files = listFilesRecursively(tree, directory);
  if (files.length === 0) throwNotFound(`The file "${directory}" of this version`);
  return html`<div class="card">${renderFileList(files, { getLinkUrl: links.file })}</div>`;
}

export function renderFileContent(
  page: VersionPage,
  tree: FileTree,
  path: string,
  asSource = false,
): Html {
  const { links } = page;
  const file = tree.get(path);
  if (!file) return renderDirectory(page, tree, path);
  const content =
    file.size > MAX_DISPLAY_BYTES
      ? html`<p class="empty">This file is too large to show.</p>`
      : renderFile(path, readBlob(file), {
          ...createLinkResolver(getParentPath(path), tree, links),
          asSource,
        });
  const alternateViewLink = asSource
    ? html`<a href="${links.file(path)}">View as a document</a>`
    : html`<a href="${links.source(path)}">View source</a>`;
  return html`<section class="card flush">
    <h2>${path} <small>${formatSize(file.size)}</small> ${isDocument(path) && alternateViewLink}</h2>
    <div>${content}</div>
  </section>`;
}
