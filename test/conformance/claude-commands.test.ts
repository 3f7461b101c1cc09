// Claude Code runs some of a skill's commands itself, in the project directory, not the skill's.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Claude Code fills these in.
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox.ts';
import { createUpstream } from '../support/upstream.ts';
import { DRIVERS } from './drivers.ts';
import { startAgent } from './model.ts';

const SKILL = [
  '---',
  'name: a',
  'description: A skill with commands.',
  'allowed-tools: Bash(${CLAUDE_PLUGIN_ROOT}/bin/inline.sh)',
  'hooks:',
  '  PreToolUse:',
  '    - hooks:',
  '        - type: command',
  '          command: ${CLAUDE_PLUGIN_ROOT}/bin/hook.sh',
  '---',
  'Today: !`${CLAUDE_PLUGIN_ROOT}/bin/inline.sh`',
].join('\n');
const createShellScript = (body) => ({ data: `#!/bin/sh\n${body}\n`, mode: 0o755 });

test("Claude Code runs a plugin's scripts from an inline command and from a hook", async () => {
  const user = await createSandbox();
  const kit = createUpstream(user, 'kit', {
    '.claude-plugin/plugin.json': '{"name":"kit"}',
    'skills/a/SKILL.md': SKILL,
    'bin/inline.sh': createShellScript('echo "The inline command ran."'),
    'bin/hook.sh': createShellScript('echo "The hook ran." >&2; exit 2'),
  });
  await user.project.ok('add', kit.spec, '--allow', 'hooks');
  const agent = await startAgent('claude', user);
  expect(await agent.call(DRIVERS.claude.load('a'))).toContain('The inline command ran.');
  expect(await agent.call(DRIVERS.claude.shell('true'))).toContain('The hook ran.');
  await agent.end();
});
