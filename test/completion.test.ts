import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { buildSkillFiles } from './support/archive.ts';
import { cliPath, createSandbox } from './support/sandbox.ts';

test('bash completes commands, flags, skills and extensions', async () => {
  const { registry, project, home } = await createSandbox();
  registry.publish('kit', '1.0.0', buildSkillFiles({ deploy: 'one', review: 'two' }));
  await project.ok('add', 'kit');
  home.write({ 'completion.sh': (await project.ok('completion', 'bash')).stdout });
  const getCompletions = (...words) => {
    const script = `skillyard() { "${process.execPath}" "${cliPath}" "$@"; }; . ~/completion.sh
      COMP_WORDS=(skillyard "$@"); COMP_CWORD=$#; _skillyard; echo "\${COMPREPLY[*]}"`;
    return execFileSync('bash', ['-c', script, 'bash', ...words], {
      cwd: project.root,
      env: project.env,
      encoding: 'utf8',
    }).trim();
  };
  expect(getCompletions('up')).toBe('update');
  expect(getCompletions('install', '--fr')).toBe('--frozen');
  expect(getCompletions('why', '')).toBe('deploy review');
  expect(getCompletions('resolve', 'deploy', '--use', '')).toBe('kit');
  await project.failsUsage('completion', 'cmd');
});
