// How each agent starts a subagent and a command.
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { OPENCODE_CLIENT } from './clients.ts';

const TASK = { prompt: 'Go.', description: 'A task' };

/** Returns a function that replaces the default prompt in a driver's arguments with `line`. */
const createPromptReplacer = (line) => (args) =>
  args.map((arg) => (/^(?:say )?hi$/.test(arg) ? line : arg));

/**
 * `delegate` builds the tool call that starts a subagent, and `finish` is the call that ends one.
 * `readTools` read and search files, and every subagent has `implicitTools`. `approve` records the
 * user's project approvals in the home directory. `command` rewrites the agent's arguments to run a
 * command, and `commandWrapper` precedes them.
 */
export const COMPONENT_DRIVERS = {
  claude: {
    args: () => ['-p', 'hi', '--permission-mode', 'default'],
    delegate: (name) => ({
      tool: 'Agent',
      input: { ...TASK, subagent_type: name, run_in_background: false },
    }),
    readTools: ['Grep', 'Read'],
    command: (line) => () => ['-p', line, '--permission-mode', 'default'],
  },

  codex: {
    delegate: (name) => ({
      namespace: 'multi_agent_v1',
      tool: 'spawn_agent',
      input: { agent_type: name, message: TASK.prompt },
    }),
    // Codex does not wait for a subagent.
    runsInBackground: true,
    approve: ({ project, home }) =>
      home.write({
        '.codex/config.toml': `[projects.${JSON.stringify(project.root)}]\ntrust_level = "trusted"\n`,
      }),
  },

  gemini: {
    delegate: (name) => ({
      tool: 'invoke_agent',
      input: { agent_name: name, prompt: TASK.prompt },
    }),
    finish: { tool: 'complete_task', input: { result: 'Done.' } },
    readTools: ['grep_search', 'read_file'],
    implicitTools: ['complete_task'],
    approve({ project, home }) {
      const hashes = readdirSync(project.path('.gemini/agents')).map((file) => [
        file.replace(/\.md$/, ''),
        createHash('sha256')
          .update(project.read(`.gemini/agents/${file}`))
          .digest('hex'),
      ]);
      const acknowledgments = JSON.stringify({ [project.root]: Object.fromEntries(hashes) });
      home.write({ '.gemini/acknowledgments/agents.json': acknowledgments });
    },
    command: createPromptReplacer,
  },

  copilot: {
    delegate: (name) => ({
      tool: 'task',
      input: { ...TASK, agent_type: name, name, mode: 'sync' },
    }),
    readTools: ['grep', 'view'],
  },

  opencode: {
    delegate: (name) => ({ tool: 'task', input: { ...TASK, subagent_type: name } }),
    readTools: ['grep', 'read'],
    command: (line) => (args) =>
      args.flatMap((arg) => (arg === 'hi' ? ['--command', ...line.slice(1).split(' ')] : arg)),
  },

  opencode2: {
    delegate: (name) => ({ tool: 'subagent', input: { ...TASK, agent: name } }),
    readTools: ['grep', 'read'],
    // components.test.ts verifies that `skill` rejects calls.
    implicitTools: ['skill'],
    command: (line) => () => ['run-command', ...line.slice(1).split(' ')],
    commandWrapper: OPENCODE_CLIENT,
  },

  pi: { command: createPromptReplacer },

  cline: {
    delegate: (name) => ({ tool: `subagent_${name}`, input: { prompt: TASK.prompt } }),
    readTools: ['read_files', 'search_codebase'],
    command: createPromptReplacer,
  },
};
