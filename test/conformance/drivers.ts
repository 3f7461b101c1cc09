// How to configure each agent for a local model, and how that model calls the agent's tools. Each
// agent may load skills and run commands without a prompt. Its path permissions keep their
// defaults.
import { dirname, join } from 'node:path';
import { generateContentProtocol } from './protocols/generate-content.ts';
import { messagesProtocol } from './protocols/messages.ts';
import { responsesProtocol } from './protocols/responses.ts';

const MODEL = 'claude-sonnet-4-5';
const API_KEY = 'unused';

const createToolCall = (tool, input) => ({ tool, input });
const parseBaseDirectory = ({ body }) => body.match(/^Base directory for this skill: (.+)$/m)?.[1];

/** Settings for both versions of OpenCode, which accepts a model only if it is under `models`. */
const getOpenCodeSettings = (url) => ({
  model: `anthropic/${MODEL}`,
  provider: {
    anthropic: {
      npm: '@ai-sdk/anthropic',
      options: { baseURL: `${url}/v1`, apiKey: API_KEY },
      models: { [MODEL]: {} },
    },
  },
  // A snapshot runs several git commands in each turn.
  snapshot: false,
});

/** Returns the path of the skill's `SKILL.md` in pi's catalog. */
const findPiSkillPath = (name, prompt) =>
  prompt.match(new RegExp(`<name>${name}</name>[\\s\\S]*?<location>(.+)</location>`))[1];

/**
 * Returns the path of the skill's `SKILL.md` in Codex's catalog, which abbreviates each skills
 * directory as `r0`, `r1` and so on.
 */
function findCodexSkillPath(name, prompt) {
  const [, root, rest] = prompt.match(new RegExp(`^- ${name}: .*\\(file: (r\\d+)/(.+)\\)$`, 'm'));
  return join(prompt.match(new RegExp(`^- \`${root}\` = \`(.+)\``, 'm'))[1], rest);
}

/**
 * Drivers by pinned package name. `getLaunchOptions` returns the agent's arguments, environment and
 * the files required in its home directory. `load`, `read`, `shell` and `search` each build a tool
 * call. `getBaseDirectory` finds a skill's directory in the agent's first `prompt` or in the loaded
 * `body`. `permission` is set for an agent that restricts paths: `promptPattern` matches its
 * response when it would prompt the user, `grantArgs` grant the request, `outsideProjectTools`
 * prompt for any skill outside the project, and `ancestorDirectoryTools` also prompt for a project
 * skill in an ancestor of the working directory.
 */
export const DRIVERS = {
  claude: {
    protocol: messagesProtocol,
    getLaunchOptions: (url) => ({
      args: [
        ...['-p', 'hi', '--permission-mode', 'default'],
        ...['--tools', 'Skill,Read,Bash,Grep', '--allowedTools', 'Skill,Bash'],
      ],
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: API_KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      },
    }),
    load: (skill) => createToolCall('Skill', { skill }),
    getBaseDirectory: parseBaseDirectory,
    read: (file_path) => createToolCall('Read', { file_path }),
    shell: (command) => createToolCall('Bash', { command }),
    search: (pattern, path) => createToolCall('Grep', { pattern, path }),
    permission: {
      promptPattern: /Claude requested permissions/,
      grantArgs: ['--allowedTools', 'Read,Grep'],
      outsideProjectTools: ['Read', 'Grep'],
    },
  },

  // Codex uses its shell for every operation, and its prompt instructs the model to search with
  // `rg`.
  codex: {
    protocol: responsesProtocol,
    getLaunchOptions: (url) => ({
      args: [
        // With analytics enabled, it waits 10 s for the network before it exits.
        ...['exec', 'hi', '-c', 'analytics.enabled=false'],
        ...['-m', 'scripted', '-c', 'model_provider=local', '-c'],
        `model_providers.local={name="local",base_url="${url}/v1",wire_api="responses"}`,
      ],
    }),
    load: (name, prompt) => DRIVERS.codex.read(findCodexSkillPath(name, prompt)),
    getBaseDirectory: ({ name, prompt }) => dirname(findCodexSkillPath(name, prompt)),
    read: (path) => DRIVERS.codex.shell(`cat "${path}"`),
    shell: (cmd) => createToolCall('exec_command', { cmd }),
    search: (pattern, path) => DRIVERS.codex.shell(`rg ${pattern} "${path}"`),
  },

  gemini: {
    protocol: generateContentProtocol,
    getLaunchOptions: (url) => ({
      args: [
        '-p',
        'hi',
        '-m',
        'gemini-2.5-pro',
        '--allowed-tools',
        'activate_skill,run_shell_command',
      ],
      env: {
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_API_KEY: API_KEY,
        GEMINI_CLI_TRUST_WORKSPACE: 'true',
      },
      files: {
        '.gemini/settings.json': JSON.stringify({
          security: { auth: { selectedType: 'gemini-api-key' } },
          privacy: { usageStatisticsEnabled: false },
        }),
      },
    }),
    load: (name) => createToolCall('activate_skill', { name }),
    getBaseDirectory: ({ body }) => body.match(/<available_resources>[\s\S]*?^(\/.+)\/$/m)?.[1],
    read: (file_path) => createToolCall('read_file', { file_path }),
    shell: (command) => createToolCall('run_shell_command', { command }),
    search: (pattern, dir_path) => createToolCall('grep_search', { pattern, dir_path }),
  },

  copilot: {
    protocol: messagesProtocol,
    getLaunchOptions: (url) => ({
      // By default it may read the entire temporary directory, which contains the test's home
      // directory.
      args: ['-p', 'hi', '--allow-all-tools', '--disallow-temp-dir'],
      env: {
        COPILOT_OFFLINE: 'true',
        COPILOT_PROVIDER_TYPE: 'anthropic',
        COPILOT_PROVIDER_BASE_URL: url,
        COPILOT_PROVIDER_API_KEY: API_KEY,
        COPILOT_MODEL: MODEL,
      },
    }),
    load: (skill) => createToolCall('skill', { skill }),
    getBaseDirectory: parseBaseDirectory,
    read: (path) => createToolCall('view', { path }),
    shell: (command) => createToolCall('bash', { command, description: 'Run a script' }),
    search: (pattern, paths) => createToolCall('grep', { pattern, paths }),
    permission: {
      promptPattern: /no interactive user response/,
      grantArgs: ['--allow-all-paths'],
      outsideProjectTools: ['bash'],
      ancestorDirectoryTools: ['view', 'grep'],
    },
  },

  opencode: {
    protocol: messagesProtocol,
    getLaunchOptions: (url) => ({
      args: ['run', 'hi', '--title', 'test'],
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          ...getOpenCodeSettings(url),
          // Otherwise one denied step ends the run, and the later steps have no result.
          experimental: { continue_loop_on_deny: true },
        }),
      },
    }),
    load: (name) => createToolCall('skill', { name }),
    getBaseDirectory: parseBaseDirectory,
    read: (filePath) => createToolCall('read', { filePath }),
    shell: (command) => createToolCall('bash', { command, description: 'Run a script' }),
    search: (pattern, path) => createToolCall('grep', { pattern, path }),
  },

  opencode2: {
    protocol: messagesProtocol,
    getLaunchOptions: (url) => ({
      // Without `--standalone` it leaves a background service running.
      args: ['run', 'hi', '--title', 'test', '--standalone'],
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(getOpenCodeSettings(url)),
      },
    }),
    load: (id) => createToolCall('skill', { id }),
    getBaseDirectory: parseBaseDirectory,
    read: (path) => createToolCall('read', { path }),
    shell: (command) => createToolCall('shell', { command }),
    search: (pattern, path) => createToolCall('grep', { pattern, path }),
  },

  pi: {
    protocol: messagesProtocol,
    getLaunchOptions: (baseUrl) => ({
      args: [
        '-p',
        'hi',
        '--offline',
        '--approve',
        '--model',
        `anthropic/${MODEL}`,
        '--tools',
        'read,bash,grep',
      ],
      files: {
        '.pi/agent/models.json': JSON.stringify({
          providers: { anthropic: { baseUrl, apiKey: API_KEY } },
        }),
      },
    }),
    load: (name, prompt) => DRIVERS.pi.read(findPiSkillPath(name, prompt)),
    getBaseDirectory: ({ name, prompt }) => dirname(findPiSkillPath(name, prompt)),
    read: (path) => createToolCall('read', { path }),
    shell: (command) => createToolCall('bash', { command }),
    search: (pattern, path) => createToolCall('grep', { pattern, path }),
  },

  // Cline does not report a skill's directory to the model, and its search tool accepts no path.
  cline: {
    protocol: messagesProtocol,
    getLaunchOptions: (url) => ({
      args: ['say hi', '--act', '--auto-approve', 'true', '-P', 'anthropic'],
      // Otherwise it leaves a daemon running.
      env: { CLINE_SESSION_BACKEND_MODE: 'local' },
      files: {
        '.cline/data/settings/providers.json': JSON.stringify({
          version: 1,
          providers: {
            anthropic: {
              settings: {
                provider: 'anthropic',
                apiKey: API_KEY,
                model: MODEL,
                baseUrl: `${url}/v1`,
              },
              updatedAt: new Date(0),
              tokenSource: 'manual',
            },
          },
        }),
      },
    }),
    load: (skill) => createToolCall('skills', { skill }),
    read: (path) => createToolCall('read_files', { files: [{ path }] }),
    shell: (command) => createToolCall('run_commands', { commands: [command] }),
  },
};
