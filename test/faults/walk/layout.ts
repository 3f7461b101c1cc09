// The paths that the walk uses, relative to a checkout or to a home directory.

export const NESTED_LAYER = 'apps/web/';
/** The path prefix of each directory that can have a manifest. */
export const LAYERS = ['', NESTED_LAYER];
export const SKILL_DIRECTORIES = ['.agents/skills', '.claude/skills', '.kiro/skills'];
export const COPY_MARKER = '.skillyard-copy';
/** Files that Skillyard adds to a copy of a skill. */
export const METADATA_FILES = [COPY_MARKER, '.prettierrc', '.npmignore', '.gitattributes'];
/** A directory source inside the project. */
export const DIRECTORY_SOURCE = 'lib/house';
/** The directory that contains the targets of unmanaged symlinks. */
export const LINK_TARGETS = 'linked';

/** Files that contain both the user's lines and managed entries. */
export const SETTINGS_FILES = [
  '.codex/config.toml',
  '.gemini/settings.json',
  '.opencode/opencode.json',
  '.geminiignore',
];

/** Subagents and commands that the `tools` plugin also provides. */
export const COMPONENT_FILES = [
  '.claude/agents/checker.md',
  '.codex/agents/checker.toml',
  '.gemini/agents/checker.md',
  '.opencode/agents/checker.md',
  '.claude/commands/ship.md',
  '.gemini/commands/ship.toml',
];

export const getLayer = (path) => (path.startsWith(NESTED_LAYER) ? NESTED_LAYER : '');
export const stripLayer = (path) => path.slice(getLayer(path).length);
export const isInside = (path, directory) => `${path}/`.startsWith(`${directory}/`);
export const isInStore = (path) => isInside(stripLayer(path), '.skillyard');
export const isSettingsFile = (path) => SETTINGS_FILES.includes(stripLayer(path));
export const isComponentFile = (path) => /^\.\w+\/(?:agents|commands)\//.test(stripLayer(path));

/** Returns the entry of an agent's skill directory that is or contains `path`, if any. */
export function getSkillEntry(path) {
  const entry = /^\.\w+\/skills\/[^/]+/.exec(stripLayer(path))?.[0];
  return entry && getLayer(path) + entry;
}
