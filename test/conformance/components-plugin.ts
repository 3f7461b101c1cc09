// A plugin with subagents and commands, and its installation for every agent.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: an agent might fill these in.
import { mkdirSync } from 'node:fs';
import { AGENTS } from '../../packages/core/src/agents/table.ts';

/** Claude Code runs no hook of a plugin's subagent or command. */
const HOOKS = `hooks:
  PreToolUse:
    - hooks:
        - type: command
          command: touch hook-ran`;

const formatComponentFile = (name, header, body) =>
  `---\nname: ${name}\ndescription: About-${name} --- use it: often\n${header}\n---\n${body}\n`;
const formatSubagentFile = (name, header) =>
  formatComponentFile(
    name,
    header,
    `Instructions of ${name}. Keep \${this} as it is. See @./private.txt`,
  );

export const COMPONENT_FILES = {
  '.claude-plugin/plugin.json': '{"name":"kit"}',
  'agents/anything.md': formatSubagentFile('anything', `model: inherit\n${HOOKS}`),
  'agents/reader.md': formatSubagentFile(
    'reader',
    'tools: Read, Grep, Write\ndisallowedTools: Write',
  ),
  'agents/noshell.md': formatSubagentFile('noshell', 'disallowedTools: Bash(rm:*)'),
  'commands/limited.md': formatComponentFile(
    'limited',
    'disallowed-tools: Bash',
    'Limited command.',
  ),
  'commands/leak.md': formatComponentFile(
    'leak',
    'argument-hint: none',
    'Leak: @private.txt @./private.txt @~/home.txt @secrets\n```\n@./private.txt\n```\n@"./private.txt" @$0',
  ),
  'commands/greet.md': formatComponentFile(
    'greet',
    `allowed-tools: Bash(echo:*)\n${HOOKS}`,
    [
      'Greet: all=<$ARGUMENTS> first=<$0> second=<$1> for $150.',
      'Inline: !`echo inline"-"output`',
      'Attached: @notes.txt',
      'Inert: a!`touch inert-ran` !{touch inert-ran} @{private.txt} (@./private.txt )',
    ].join('\n'),
  ),
};

/** Installs the plugin's components for `agents`, in the project or globally. */
export async function installPlugin({ project, home }, scope, agents) {
  const scopeRoot = scope === 'project' ? project : home;
  for (const agent of AGENTS.filter(({ id }) => agents.includes(id))) {
    mkdirSync(scopeRoot.path(agent[scope]), { recursive: true });
  }
  project.at('plugin').write(COMPONENT_FILES);
  await project.ok('add', './plugin', ...(scope === 'global' ? ['-g'] : []));
}
