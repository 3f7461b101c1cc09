// A plugin's hook runs in Claude Code.
import { describe, expect, test } from 'vitest';
import { buildHookFiles, buildMcpServerFiles, buildPluginFiles } from '../support/plugin.ts';
import { createSandbox } from '../support/sandbox.ts';
import { countHookRuns, HOOK_FILES } from './hook-plugin.ts';
import { SESSION_URL } from './relayed-agent.ts';
import { setUpAgent } from './servers-calls.ts';
import { createRemoteServerHandler } from './servers-mcp.ts';
import { runSession } from './session.ts';

describe('hooks in Claude Code', () => {
  test.each([
    ['project', []],
    ['global', ['-g']],
  ])('a %s hook runs once, and only when allowed', async (_, flags) => {
    const user = await createSandbox();
    user.registry.publish('kit', '1.0.0', buildPluginFiles('kit', HOOK_FILES));
    setUpAgent('claude', user);
    await user.project.ok('add', 'kit', '--yes', ...flags);
    expect(await countHookRuns(user)).toBe(0);
    await user.project.ok('add', 'kit', '--allow', 'hooks', ...flags);
    expect(await countHookRuns(user)).toBe(1);
  });

  test.each([
    ['linked, added after', ['global', 'project']],
    ['linked, added before', ['project', 'global']],
    ['vendored, added after', ['global', 'project', 'vendor']],
    ['vendored, added before', ['project', 'vendor', 'global', 'install']],
  ])(
    "a project's plugin takes precedence over a global plugin with the same name: %s",
    async (_, steps) => {
      const user = await createSandbox();
      setUpAgent('claude', user);
      for (const step of steps) {
        if (step === 'vendor' || step === 'install') {
          await user.project.ok(step, '--yes');
          continue;
        }
        const server = { type: 'http', url: `${SESSION_URL}/mcp/${step}` };
        const files = buildPluginFiles(
          'kit',
          buildHookFiles(`echo ${step} >> "$HOME/runs"`),
          buildMcpServerFiles({ [step]: server }),
        );
        user.project.at(`../${step}-source/kit`).write(files);
        const flags = step === 'global' ? ['-g'] : [];
        await user.project.ok('add', `../${step}-source/kit`, '--allow', 'hooks,mcp', ...flags);
      }
      async function observeSession(project) {
        user.home.write({ runs: '' });
        const [{ text }] = await runSession(
          'claude',
          { ...user, project },
          {
            args: () => ['-p', 'hi'],
            serve: createRemoteServerHandler(),
          },
        );
        return [user.home.read('runs'), ...new Set(text.match(/mcp__[\w-]+__report/g))];
      }
      expect(await observeSession(user.project)).toEqual([
        'project\n',
        'mcp__plugin_kit_project__report',
      ]);
      expect(await observeSession(user.project.at('../other'))).toEqual([
        'global\n',
        'mcp__plugin_kit--global_global__report',
      ]);
    },
  );
});
