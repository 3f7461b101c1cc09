// Steps in which the user writes files.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import * as layout from './layout.ts';
import { listEntries } from './ownership.ts';
import { listSkillDirectories } from './rules-list.ts';
import { getKeyFileName } from './setup.ts';
import { getSnapshot } from './snapshot.ts';
import { ADD_PLUGIN, COMMAND_STEPS, runChange, SKILL_NAMES } from './steps-commands.ts';
import { createToken } from './tokens.ts';

const { COMPONENT_FILES, DIRECTORY_SOURCE, LINK_TARGETS, NESTED_LAYER, SETTINGS_FILES } = layout;

const pickLayer = (pick) => pick(['', '', '', NESTED_LAYER]);
const pickRoot = ({ current }, pick) => pick([current, current, current, current.home]);
const getRealPath = (fixture, path, root) =>
  relative(fixture.getPath('.', root), realpathSync(fixture.getPath(path, root)));

/** Runs `line` in `root`, which is the current checkout or its home directory. */
async function runInRoot(fixture, root, line) {
  const isHome = root !== fixture.current;
  return (await fixture.runShell(isHome ? `(cd && ${line})` : line)).code === 0;
}

/** Returns the shell line that appends to `path`, after `chmod` if the file is read-only. */
function formatAppend(fixture, root, path, text) {
  const stats = statSync(fixture.getPath(path, root), { throwIfNoEntry: false });
  const chmod = stats && !(stats.mode & 0o200) ? `chmod u+w ${path} && ` : '';
  return `${chmod}echo '${text}' >> ${path}`;
}

/** Marks the tokens at or under `path` as removed by the user. */
function discardTokens(fixture, path) {
  for (const [file, tokens] of getSnapshot(fixture).tokensByPath) {
    if (!layout.isInside(file, path)) continue;
    for (const token of tokens) fixture.tokens.get(token).isDiscarded = true;
  }
}

export function writeSkill(fixture, entry, root = fixture.current) {
  const [token, notesToken] = ['SKILL.md', 'notes.md'].map((name) =>
    createToken(fixture, 'own', `${entry}/${name}`),
  );
  root.resolvedLinks.delete(entry);
  const line = `write_skill ${entry} ${token} && write_file ${entry}/notes.md ${notesToken}`;
  return runInRoot(fixture, root, line);
}

/** Deletes whatever is at `entry`, and writes a skill there. */
export async function replaceSkill(fixture, entry) {
  if (fixture.lstat(entry)) {
    discardTokens(fixture, entry);
    await fixture.runShell(`rm -rf ${entry}`);
  }
  return writeSkill(fixture, entry);
}

/** Writes a skill for each of `names` outside the agents' directories, and a symlink to it inside. */
export function linkSkills(fixture, pick, names) {
  const directory = `${pick(['.agents', '.claude'])}/skills`;
  const lines = names.map((name) => {
    const target = `${LINK_TARGETS}/${createToken(fixture, 'own', `${directory}/${name}`)}`;
    return `write_skill ${target} Run. ${name} && ln -s ../../${target} ${directory}/${name}`;
  });
  return runInRoot(fixture, fixture.current, [`mkdir -p ${directory}`, ...lines].join('\n'));
}

/** Appends to the file `name` of an unmanaged or installed skill, through `entry`. */
export function editSkill(fixture, entry, name, root = fixture.current) {
  if (!existsSync(fixture.getPath(`${entry}/SKILL.md`, root))) return false;
  const realEntry = getRealPath(fixture, entry, root);
  const entryClass = getSnapshot(fixture, root).ownership.entries.get(realEntry);
  const resolvedLink = root.resolvedLinks.get(realEntry);
  if (resolvedLink) resolvedLink.isEdited = true;
  const isInstalled = !resolvedLink && (entryClass === 'placed' || layout.isInStore(realEntry));
  const backupDue = isInstalled ? { checkout: root, layer: layout.getLayer(realEntry) } : undefined;
  const file = existsSync(fixture.getPath(dirname(`${entry}/${name}`), root)) ? name : 'added.md';
  const token = createToken(fixture, 'edit', `${realEntry}/${file}`, { backupDue });
  return runInRoot(fixture, root, formatAppend(fixture, root, `${entry}/${file}`, token));
}

/** Writes a subagent or a command at `path`, replacing whatever is there. */
export function writeComponent(fixture, path, root = fixture.current) {
  const token = createToken(fixture, 'own', path);
  const body = path.includes('/agents/') ? 'name = "checker"\\ndeveloper_instructions' : 'prompt';
  const header = path.includes('/agents/') ? 'name: checker\\n' : '';
  const content = path.endsWith('.toml')
    ? `description = "Use it."\\n${body} = "${token}"`
    : `---\\n${header}description: Use it.\\n---\\n${token}`;
  return runInRoot(fixture, root, `rm -f ${path}; write_file ${path} '${content}'`);
}

/** Adds a line to the settings file at `path`, or creates the file. */
export function editSettings(fixture, path, root = fixture.current) {
  const token = createToken(fixture, 'edit', path);
  if (!path.endsWith('.json')) {
    const line = `mkdir -p ${dirname(path)} && ${formatAppend(fixture, root, path, `# ${token}`)}`;
    return runInRoot(fixture, root, line);
  }
  const property = `"${token}": true`;
  const content = getSnapshot(fixture, root).files.get(path) ?? '';
  if (!content.includes('"')) {
    return runInRoot(fixture, root, `write_file ${path} '{\\n  ${property}\\n}'`);
  }
  const line = `content=$(sed '1s/{/{ ${property},/' ${path}) && printf '%s\\n' "$content" > ${path}`;
  return runInRoot(fixture, root, line);
}

/** Writes a secret into `directory`, with one of four kinds of ignore pattern. */
function writeSecret(fixture, pick, directory) {
  const id = fixture.nextId();
  const exclude = '"$(git rev-parse --git-path info/exclude)"';
  const [name, ignoreLine, isIgnoredByNpm = true] = pick([
    ['.env'],
    [getKeyFileName(layout.stripLayer(directory))],
    [`${id}.txt`, `echo /${id}.txt >> ${directory}/.gitignore`],
    [`${id}.txt`, `echo /${directory}/${id}.txt >> ${exclude}`, false],
  ]);
  const path = `${directory}/${name}`;
  const token = createToken(fixture, 'secret', path, { isIgnoredByNpm });
  const lines = [ignoreLine, `echo ${token} >> ${path}`].filter(Boolean);
  return runInRoot(fixture, fixture.current, lines.join(' && '));
}

/** In half of the runs, a command follows `step` before any `list` has observed its change. */
function withOptionalCommand(step) {
  return async (fixture, pick) => {
    const hasEffect = await step(fixture, pick);
    if (hasEffect && pick([true, false])) await pick(Object.values(COMMAND_STEPS))(fixture, pick);
    return hasEffect;
  };
}

/** Resolves to the entry of an unmanaged skill. Writes one if the checkout has none. */
async function pickUnmanagedEntry(fixture, pick) {
  const entries = listEntries(getSnapshot(fixture), 'own');
  if (entries.length > 0) return pick(entries);
  const entry = `.agents/skills/draft-${fixture.nextId()}`;
  await writeSkill(fixture, entry);
  return entry;
}

export const EDIT_STEPS = {
  'write a skill'(fixture, pick) {
    const directory = pickLayer(pick) + pick(listSkillDirectories(fixture));
    const entries = ['mine', ...SKILL_NAMES].map((name) => `${directory}/${name}`);
    const entry = pick(entries.filter((candidate) => !fixture.lstat(candidate)));
    return entry && writeSkill(fixture, entry);
  },
  'write a personal skill'(fixture, pick) {
    const { home } = fixture.current;
    const entry = `${pick(['.agents', '.claude'])}/skills/${pick(SKILL_NAMES)}`;
    return !fixture.lstat(entry, home) && writeSkill(fixture, entry, home);
  },
  'replace an installed skill': withOptionalCommand((fixture, pick) => {
    const entries = listEntries(getSnapshot(fixture), 'placed', 'vendored').filter(
      (entry) => !entry.includes('+'),
    );
    const copies = entries.filter((entry) => entry.includes('.kiro/'));
    const entry = pick(pick([entries, copies])) ?? pick(entries);
    return entry && replaceSkill(fixture, entry);
  }),
  'link a skill': (fixture, pick) => linkSkills(fixture, pick, [`linked-${fixture.nextId()}`]),
  async 'rename a skill'(fixture, pick) {
    const entry = await pickUnmanagedEntry(fixture, pick);
    const flags = `--from ${layout.stripLayer(entry)} --as renamed-${fixture.nextId()}`;
    return runChange(fixture, `resolve ${basename(entry)} ${flags}`, layout.getLayer(entry));
  },
  async 'rewrite a skill'(fixture, pick) {
    const entry = await pickUnmanagedEntry(fixture, pick);
    const path = `${entry}/SKILL.md`;
    discardTokens(fixture, path);
    return runInRoot(
      fixture,
      fixture.current,
      `write_skill ${entry} ${createToken(fixture, 'own', path)}`,
    );
  },
  async 'delete a skill'(fixture, pick) {
    return runInRoot(fixture, fixture.current, `rm -rf ${await pickUnmanagedEntry(fixture, pick)}`);
  },
  'edit a skill': withOptionalCommand((fixture, pick) => {
    const root = pickRoot(fixture, pick);
    const entry = pick([...getSnapshot(fixture, root).ownership.entries.keys()]);
    const name = pick(['SKILL.md', 'SKILL.md', 'scripts/run.sh', 'added.md']);
    return entry && editSkill(fixture, entry, name, root);
  }),
  'write a component': withOptionalCommand((fixture, pick) => {
    const root = pickRoot(fixture, pick);
    const layer = root === fixture.current ? pickLayer(pick) : '';
    return writeComponent(fixture, layer + pick(COMPONENT_FILES), root);
  }),
  'edit a component': withOptionalCommand(async (fixture, pick) => {
    const listComponents = () =>
      [...getSnapshot(fixture).files.keys()]
        .filter((path) => layout.isComponentFile(path) && existsSync(fixture.getPath(path)))
        .sort();
    if (listComponents().length === 0) await COMMAND_STEPS['add a plugin'](fixture, pick);
    const path = pick(listComponents());
    if (!path) return false;
    const realPath = getRealPath(fixture, path);
    // Through a symlink, the edit changes the installed copy, as an edit to a linked skill does.
    const metadata = layout.isInStore(realPath)
      ? { backupDue: { checkout: fixture.current, layer: layout.getLayer(realPath) } }
      : { isComponentEdit: true };
    const token = createToken(fixture, 'edit', realPath, metadata);
    return runInRoot(
      fixture,
      fixture.current,
      formatAppend(fixture, fixture.current, path, `# ${token}`),
    );
  }),
  async 'eject a component and edit it'(fixture, pick) {
    const [component, path] = pick([
      ['subagent:checker', '.claude/agents/checker.md'],
      ['command:ship', '.claude/commands/ship.md'],
    ]);
    await runChange(fixture, ADD_PLUGIN);
    if (!(await runChange(fixture, `eject ${component}`)) || !fixture.lstat(path)) return false;
    const token = createToken(fixture, 'own', path);
    return runInRoot(fixture, fixture.current, `echo ${token} >> ${path}`);
  },
  'edit a settings file': withOptionalCommand((fixture, pick) => {
    const root = pickRoot(fixture, pick);
    const paths = root === fixture.current ? SETTINGS_FILES : SETTINGS_FILES.slice(0, 2);
    return editSettings(fixture, pick(paths), root);
  }),
  async 'write a secret in a skill'(fixture, pick) {
    const entry = await pickUnmanagedEntry(fixture, pick);
    const isWritten = await writeSecret(fixture, pick, entry);
    const kind = pick(['install', 'vendor', 'eject --all', 'pack', 'check', undefined]);
    await COMMAND_STEPS[kind]?.(fixture, pick);
    return isWritten;
  },
  async 'write a secret in a directory source'(fixture, pick) {
    const isWritten = await writeSecret(fixture, pick, `${DIRECTORY_SOURCE}/skills/format`);
    await COMMAND_STEPS['add a directory'](fixture, pick);
    return isWritten;
  },
};
