// Tests each subagent and command row of `FILE_ROWS` in its real agent.
import { describe, expect, test } from 'vitest';
import { FILE_ROWS } from '../../packages/core/src/agents/components/rows.ts';
import { createSandbox } from '../support/sandbox.ts';
import { CLIENTS } from './clients.ts';
import { COMPONENT_DRIVERS } from './components-drivers.ts';
import { installPlugin } from './components-plugin.ts';
import { DRIVERS } from './drivers.ts';
import { getAgentId, PROGRAM_NAMES } from './programs.ts';
import { createDescribedSkill } from './scenarios.ts';
import { sendCommand } from './send-command.ts';
import { runSession } from './session.ts';
import { runSubagents } from './subagent-session.ts';

const countOccurrences = (text, substring) => text.split(substring).length - 1;

/** Installs for every agent, so a test also detects files loaded from another agent's directory. */
async function createUserWithPlugin(scope, agents = PROGRAM_NAMES.map(getAgentId)) {
  const user = await createSandbox();
  user.project.write({ 'notes.txt': 'Text of the notes', 'private.txt': 'Private text' });
  await installPlugin(user, scope, agents);
  return user;
}

describe('subagents and commands', () => {
  const listProgramsWithKind = (kind) =>
    PROGRAM_NAMES.filter((program) =>
      FILE_ROWS.some((row) => row.agent === getAgentId(program) && row.kind === kind),
    );

  describe.each(['project', 'global'])('%s', (scope) => {
    test.each(listProgramsWithKind('subagent'))(
      '%s runs a subagent within its limits',
      async (program) => {
        const { readTools, implicitTools = [], approve } = COMPONENT_DRIVERS[program];
        const user = await createUserWithPlugin(scope);
        if (scope === 'project') approve?.(user);
        const names = readTools ? ['anything', 'reader', 'noshell'] : ['anything'];
        const firstCall =
          program === 'claude' && DRIVERS.claude.read(user.project.path('notes.txt'));
        const firstRequests = await runSubagents(program, user, names, { firstCall });

        for (const name of ['anything', 'reader', 'noshell']) {
          const listingCount = countOccurrences(
            firstRequests.main.text,
            `About-${name} --- use it: often`,
          );
          expect(listingCount, name).toBe(names.includes(name) ? 1 : 0);
        }
        const shellTool = DRIVERS[program].shell('').tool;
        expect(firstRequests.anything.text).toMatch(
          /Instructions of anything\. Keep \$\\?\{this\} as it is/,
        );
        expect(firstRequests.anything.tools).toContain(shellTool);
        expect(firstRequests.anything.text).not.toContain('Private text');
        expect(user.project.exists('hook-ran')).toBe(false);
        if (!readTools) return;
        expect(firstRequests.reader.tools.sort()).toEqual([...readTools, ...implicitTools].sort());
        expect(firstRequests.noshell.tools).toEqual(
          expect.arrayContaining([readTools.find((toolName) => /read|view/i.test(toolName))]),
        );
        expect(firstRequests.noshell.tools).not.toContain(shellTool);
      },
    );

    test.each(listProgramsWithKind('command'))(
      '%s sends a command with its arguments',
      async (program) => {
        const user = await createUserWithPlugin(scope);
        const text = await sendCommand(program, user, '/greet ann bob cy');

        expect(countOccurrences(text, 'Greet: ')).toBe(1);
        expect(text).toMatch(
          {
            gemini:
              /all=<ann bob cy> first=<\$0> second=<\$1> for \$150\.[\s\S]*from 0.*: ann bob cy/,
            cline: /all=<\$ARGUMENTS> first=<\$0> second=<\$1>[\s\S]*if any: ann bob cy/,
            opencode: 'all=<ann bob cy> first=<ann> second=<bob> for $\\150.',
          }[getAgentId(program)] ?? 'all=<ann bob cy> first=<ann> second=<bob> for $150.',
        );
        const runsInline = program === 'claude' || program === 'gemini';
        expect(text).toMatch(runsInline ? 'inline-output' : 'run `echo inline"-"output` first');
        expect(text.includes('Text of the notes')).toBe(program === 'claude');
        if (program !== 'claude') expect(text).toContain('`notes.txt` (read it first)');
        expect(text).not.toContain('Private text');
        expect(user.project.exists('inert-ran')).toBe(false);
        expect(user.project.exists('hook-ran')).toBe(false);
      },
    );
  });

  test.each(listProgramsWithKind('command'))(
    '%s attaches no denied file to a command',
    async (program) => {
      const user = await createUserWithPlugin('project');
      const deny = ['Read(./private.txt)', 'Read(~/home.txt)', 'Read(./secrets)'];
      user.project.write({
        secrets: 'Private text',
        '.claude/settings.json': JSON.stringify({ permissions: { deny } }),
      });
      user.home.write({ 'home.txt': 'Private text' });
      const text = await sendCommand(program, user, '/leak secrets');
      expect(text).toContain('Leak: ');
      expect(text).not.toContain('Private text');
    },
  );

  test('Claude Code runs a command that is hidden from Copilot CLI', async () => {
    const user = await createUserWithPlugin('project');
    expect(await sendCommand('claude', user, '/limited')).toContain('Limited command.');
  });

  test.each(['codex', 'gemini'])('%s lists no subagent that is not approved', async (program) => {
    const { main } = await runSubagents(program, await createUserWithPlugin('project'), []);
    expect(main.text).not.toContain('About-anything');
  });

  test("Copilot CLI loads Claude Code's commands as skills, and none of its subagents", async () => {
    const user = await createUserWithPlugin('project', ['claude']);
    const calls = [DRIVERS.copilot.load('greet')];
    const [firstRequest, secondRequest] = await runSession('copilot', user, {
      respond: () => calls.shift(),
    });
    expect(firstRequest.text.match(/About-\w+/g).sort()).toEqual(['About-greet', 'About-leak']);
    expect(secondRequest.text).toContain('Greet: all=');
    expect(user.project.exists('inert-ran')).toBe(false);
  });

  test('Claude Code lists a command once', async () => {
    const { project } = await createUserWithPlugin('project');
    expect((await CLIENTS.claude(project)).map(({ name }) => name).sort()).toEqual([
      'greet',
      'leak',
      'limited',
    ]);
  });

  test.each(PROGRAM_NAMES.filter((program) => getAgentId(program) === 'opencode'))(
    "A subagent's tool list does not override the user's deny rule in %s",
    async (program) => {
      const { implicitTools = [] } = COMPONENT_DRIVERS[program];
      const user = await createUserWithPlugin('project');
      const settings = JSON.stringify({ permission: { grep: 'deny' } });
      user.home.write({ '.config/opencode/opencode.json': settings });
      const { reader } = await runSubagents(program, user, ['reader']);
      expect(reader.tools.sort()).toEqual(['read', ...implicitTools].sort());
    },
  );

  test('OpenCode 2 rejects a call of `skill` from a subagent with limited tools', async () => {
    const user = await createUserWithPlugin('project');
    user.project.write(createDescribedSkill('.agents/skills', 'tidy', 'Tidies'));
    const mainCalls = [COMPONENT_DRIVERS.opencode2.delegate('reader')];
    const subagentCalls = [DRIVERS.opencode2.load('tidy')];
    const isSubagent = ({ text }) => text.includes('Instructions of reader');
    const requests = await runSession('opencode2', user, {
      respond: (request) => (isSubagent(request) ? subagentCalls : mainCalls).shift(),
    });
    expect(requests.findLast(isSubagent).text).toContain('Permission denied: skill');
  });

  test('OpenCode 2 blocks `execute` for a subagent with limited tools', async () => {
    const firstRequests = await runSubagents('opencode2', await createUserWithPlugin('project'), [
      'reader',
      'noshell',
    ]);
    expect(firstRequests.main.tools).toContain('execute');
    expect([...firstRequests.reader.tools, ...firstRequests.noshell.tools]).not.toContain(
      'execute',
    );
  });

  test("OpenCode 1 blocks the user's custom tools for a subagent with a tool list", async () => {
    const user = await createUserWithPlugin('project');
    const tool = 'export default { description: "Custom", args: {}, execute: async () => "" };';
    user.project.write({ '.opencode/tools/deploy.js': tool, '.opencode/tools/dear.js': tool });
    // OpenCode installs a package before it loads custom tools, unless the lockfile has it.
    const dependencies = { '@opencode-ai/plugin': '*' };
    const dependencyFiles = {
      'node_modules/.keep': '',
      'package.json': JSON.stringify({ dependencies }),
      'package-lock.json': JSON.stringify({ packages: { '': { dependencies } } }),
    };
    user.project.at('.opencode').write(dependencyFiles);
    user.home.at('.config/opencode').write(dependencyFiles);
    const { main, reader } = await runSubagents('opencode', user, ['reader']);
    expect(main.tools).toEqual(expect.arrayContaining(['dear', 'deploy']));
    expect(reader.tools.sort()).toEqual(['grep', 'read']);
  });
});
