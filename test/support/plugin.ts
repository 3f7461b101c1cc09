// biome-ignore-all lint/suspicious/noTemplateCurlyInString: agents fill these in.
import { existsSync, readdirSync } from 'node:fs';
import { buildSkillText } from './skills.ts';

export const PLUGIN_ROOT_VARIABLE = '${CLAUDE_PLUGIN_ROOT}';

/** Creates the directories by which each agent other than Claude Code is detected in a project. */
export const AGENT_MARKER_FILES = Object.fromEntries(
  ['.codex', '.gemini', '.github/skills', '.opencode', '.pi', '.cline'].map((directory) => [
    `${directory}/.keep`,
    '',
  ]),
);

export function buildSubagentFiles(name, body = `Be ${name}.`, header = {}) {
  return { [`agents/${name}.md`]: buildSkillText(name, body, header) };
}

export function buildCommandFiles(name, body = `Run ${name}.`) {
  return { [`commands/${name}.md`]: `---\ndescription: Use for ${name}.\n---\n${body}\n` };
}

export function buildHookFiles(command) {
  const SessionStart = [{ matcher: 'startup', hooks: [{ type: 'command', command }] }];
  return { 'hooks/hooks.json': JSON.stringify({ hooks: { SessionStart } }) };
}

export function buildMcpServerFiles(mcpServers) {
  return { '.mcp.json': JSON.stringify({ mcpServers }) };
}

export function buildPluginFiles(name, ...components) {
  return Object.assign({ '.claude-plugin/plugin.json': JSON.stringify({ name }) }, ...components);
}

/**
 * Builds a plugin with a skill and one component of each main kind. `marker` appears in all their
 * text and output.
 */
export function buildCompletePlugin(marker = 'one') {
  return buildPluginFiles(
    'kit',
    { 'skills/deploy/SKILL.md': buildSkillText('deploy', `Say ${marker}. Ask kit:checker.`) },
    buildSubagentFiles('checker', `Say ${marker}. Read ${PLUGIN_ROOT_VARIABLE}/notes.md.`),
    buildCommandFiles('ship', `Say ${marker} about $ARGUMENTS.`),
    buildHookFiles(`sh "${PLUGIN_ROOT_VARIABLE}/hooks/start.sh" ${marker}`),
    buildMcpServerFiles({
      local: { command: 'node', args: [`${PLUGIN_ROOT_VARIABLE}/server.cjs`, marker] },
      remote: { type: 'http', url: `https://example.invalid/${marker}` },
    }),
    {
      'notes.md': `Notes ${marker}.\n`,
      'hooks/start.sh': 'cat "$CLAUDE_PLUGIN_ROOT/notes.md"\n',
      'server.cjs': 'console.log(process.argv[2], process.env.CLAUDE_PLUGIN_ROOT);\n',
    },
  );
}

export function prefixPaths(directory, files) {
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) => [`${directory}/${path}`, text]),
  );
}

/** Returns the sorted entry names of a directory, excluding dangling symlinks. */
export function listExistingEntries(root, directory) {
  const names = root.exists(directory) ? readdirSync(root.path(directory)).sort() : [];
  return names.filter((name) => existsSync(root.path(`${directory}/${name}`)));
}

/** Reads the manifest of the Claude Code plugin that is generated for `extension`. */
export function readClaudePluginManifest(root, extension = 'kit') {
  const path = `.claude/skills/${extension}+plugin/.claude-plugin/plugin.json`;
  return root.exists(path) ? root.readJson(path) : undefined;
}

/** Returns, from `list`, the agents of each component or, if it is disabled, the reason. */
export async function getComponentAgents(project) {
  const { parts } = await project.json('list');
  return Object.fromEntries(
    parts.map(({ kind, name, agents, off }) => [`${kind}:${name}`, off ?? agents]),
  );
}
