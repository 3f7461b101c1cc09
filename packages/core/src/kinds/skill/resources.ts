import { isSkillFile } from '../../model/skill-name.ts';

/** The version of the rules in this file. A stored summary with another version is recomputed. */
export const RESOURCE_RULES_VERSION = 2;

/** The files that a model may run or read, relative to the skill directory. */
export interface Resources {
  scripts: string[];
  references: string[];
}

const RESOURCE_DIRECTORY_PATTERN = /^(?:scripts|references?|docs?)$/i;
/** Directories for a skill's output assets, its tests, or other programs. */
const EXCLUDED_DIRECTORY_PATTERN =
  /^(?:assets|evals?|evaluations?|tests?|__tests__|fixtures|vendor|venv|site-packages|licen[cs]es)$/i;
/** The maximum search depth for documents outside the resource directories. */
const MAX_DOCUMENT_DEPTH = 3;

const MARKUP_FILE_PATTERN = /\.(?:md|mdx|markdown|rst|adoc)$/i;
const OTHER_DOCUMENT_PATTERN = /\.(?:txt|pdf|html?)$/i;
/** Repository metadata files, such as licenses and changelogs. */
const REPOSITORY_METADATA_PATTERN =
  /^(?:(?:un)?licen[cs]e|copying|notices?|third[-_]party[-_]notices|changelog|contributing|authors|code[-_]of[-_]conduct|requirements(?=.*\.txt$)|cmakelists)(?:[-_.][^.]*)?\.\w+$/i;
/** Data files, which scripts read and which are not executed. */
const DATA_FILE_PATTERN =
  /\.(?:xsd|xml|dtd|rels|json[lc5]?|ya?ml|toml|ini|cfg|lock|[ct]sv|txt|log|map|html?|css|pdf|png|jpe?g|gif|webp|svg|ico|[ot]tf|woff2?|zip|t?gz|pyc|docx|xlsx|pptx)$|^(?:__init__\.py|py\.typed|licen[cs]e)$/i;

/** Whether `name` is a skill's directory for scripts or references. */
export function isResourceDirectory(name: string): boolean {
  return RESOURCE_DIRECTORY_PATTERN.test(name);
}

/** Whether a non-resource directory is searched for documents. A sibling of SKILL.md has `depth` 1. */
export function mayContainDocuments(name: string, depth: number): boolean {
  return depth <= MAX_DOCUMENT_DEPTH && !EXCLUDED_DIRECTORY_PATTERN.test(name);
}

function classifyResource(path: string): keyof Resources | undefined {
  if (path.startsWith('.') || path.includes('/.')) return undefined;
  const directories = path.split('/');
  const name = directories.pop() ?? '';
  const topDirectory = directories[0]?.toLowerCase();
  if (topDirectory === 'references' || topDirectory === 'reference') return 'references';
  const isMarkup = MARKUP_FILE_PATTERN.test(name);
  if (topDirectory === 'scripts' && !isMarkup)
    return DATA_FILE_PATTERN.test(name) ? undefined : 'scripts';
  if (isSkillFile(name) || REPOSITORY_METADATA_PATTERN.test(name)) return undefined;
  if (topDirectory === undefined)
    return (isMarkup || /\.txt$/i.test(name)) && !/^readme\b/i.test(name)
      ? 'references'
      : undefined;
  const isDocument = isResourceDirectory(topDirectory)
    ? isMarkup || OTHER_DOCUMENT_PATTERN.test(name)
    : isMarkup &&
      directories.every((directory, index) => mayContainDocuments(directory, index + 1));
  return isDocument ? 'references' : undefined;
}

/** Selects the scripts and the references from a skill's `paths`, each sorted by path. */
export function selectResources(paths: readonly string[]): Resources {
  const resources: Resources = { scripts: [], references: [] };
  for (const path of paths.toSorted()) {
    const kind = classifyResource(path);
    if (kind) resources[kind].push(path);
  }
  return resources;
}

const MAX_PATHS_IN_PROMPT = 10;

/** Selects the paths that a prompt lists. Above `MAX_PATHS_IN_PROMPT`, the shallowest are kept. */
export function selectPromptPaths(paths: readonly string[]): readonly string[] {
  if (paths.length <= MAX_PATHS_IN_PROMPT) return paths;
  return paths
    .toSorted((a, b) => a.split('/').length - b.split('/').length)
    .slice(0, MAX_PATHS_IN_PROMPT)
    .sort();
}
