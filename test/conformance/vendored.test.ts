// Tests each real agent in a fresh clone of a vendored project.
import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { FILE_ROWS } from '../../packages/core/src/agents/components/rows.ts';
import {
  AGENT_MARKER_FILES,
  buildMcpServerFiles,
  PLUGIN_ROOT_VARIABLE,
  prefixPaths,
} from '../support/plugin.ts';
import { createSandbox, createUserEnv, openTestDirectory } from '../support/sandbox.ts';
import { CLIENTS } from './clients.ts';
import { COMPONENT_DRIVERS } from './components-drivers.ts';
import { COMPONENT_FILES } from './components-plugin.ts';
import { countHookRuns, HOOK_FILES } from './hook-plugin.ts';
import { getAgentId, PROGRAM_NAMES } from './programs.ts';
import { sendCommand } from './send-command.ts';
import { callServerTools, setUpAgent } from './servers-calls.ts';
import { SERVER_DRIVERS } from './servers-drivers.ts';
import { LOCAL_SERVER, parseReports } from './servers-mcp.ts';
import { commitFiles, SKILL_PLUGIN_FILES, UNMANAGED_SKILL_FILES } from './skill-fixtures.ts';
import { runSteps } from './steps.ts';
import { runSubagents } from './subagent-session.ts';

const isClean = (path) => path.startsWith('skills/tidy/');
const filterFiles = (files, predicate) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => predicate(path)));

const EXTENSION = {
  ...COMPONENT_FILES,
  ...filterFiles(SKILL_PLUGIN_FILES, (path) => !isClean(path)),
  ...HOOK_FILES,
  ...buildMcpServerFiles({
    native: { command: 'node', args: [`${PLUGIN_ROOT_VARIABLE}/server.cjs`, 'native'] },
  }),
  'server.cjs': LOCAL_SERVER,
};

/**
 * Creates a user with only a clone without symlinks. The author's project and home directory are
 * deleted.
 */
async function createUserWithClone() {
  const { base, project, home, registry } = await createSandbox();
  registry.publish('kit', '1.0.0', EXTENSION);
  project.write({
    ...AGENT_MARKER_FILES,
    ...prefixPaths('.claude', filterFiles(UNMANAGED_SKILL_FILES, isClean)),
    'package.json': '{"type":"module"}',
    'notes.txt': 'Text of the notes',
  });
  await project.ok('add', 'kit', '--allow', 'hooks,mcp');
  await project.ok('vendor');
  commitFiles(project, {});
  project.git('clone', '-q', '-c', 'core.symlinks=false', '.', `${base}/clone`);
  for (const { root } of [project, home]) rmSync(root, { recursive: true });
  const env = createUserEnv(`${base}/new-home`, registry.url);
  const user = {
    project: openTestDirectory(`${base}/clone`, env),
    home: openTestDirectory(env.HOME, env),
  };
  expect(user.project.exists('.skillyard')).toBe(false);
  return user;
}

describe('a fresh clone of a vendored project', () => {
  describe.each(PROGRAM_NAMES)('%s', (program) => {
    const supportsKind = (kind) =>
      FILE_ROWS.some((row) => row.agent === getAgentId(program) && row.kind === kind);

    test('lists each skill once, and uses its files and scripts without a permission prompt', async () => {
      const user = await createUserWithClone();
      const names = (await CLIENTS[program](user.project)).map(({ name }) => name);
      // Claude Code and Copilot CLI list commands among the skills.
      const commands =
        { claude: ['greet', 'leak', 'limited'], copilot: ['greet', 'leak'] }[program] ?? [];
      expect(names.sort()).toEqual(['audit', ...commands, 'tidy']);
      const outcomes = Object.entries(await runSteps(program, user, {}));
      expect(outcomes.filter(([, { isSuccessful }]) => !isSuccessful)).toEqual([]);
    });

    test.runIf(supportsKind('subagent'))('starts the subagent', async () => {
      const user = await createUserWithClone();
      COMPONENT_DRIVERS[program].approve?.(user);
      const { main, anything } = await runSubagents(program, user, ['anything']);
      expect(main.text.match(/About-anything/g)).toHaveLength(1);
      expect(anything.text).toContain('Instructions of anything');
    });

    test.runIf(supportsKind('command'))('sends the command with its arguments', async () => {
      const user = await createUserWithClone();
      const text = await sendCommand(program, user, '/greet ann bob');
      expect(text).toMatch(program === 'cline' ? /Greet: .*if any: ann bob/s : 'all=<ann bob>');
    });

    test.runIf(program in SERVER_DRIVERS)('calls the MCP server', async () => {
      const user = await createUserWithClone();
      setUpAgent(program, user);
      const request = await callServerTools(program, user, user.project, ['native']);
      expect(Object.keys(parseReports(request)), `${request.tools}`).toEqual(['native']);
    });

    test.runIf(program === 'claude')('runs the hook', async () => {
      const user = await createUserWithClone();
      setUpAgent(program, user);
      expect(await countHookRuns(user)).toBe(1);
    });
  });
});
