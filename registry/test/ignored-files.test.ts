import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { buildSkillMarkdown } from '../../test/support/archive.ts';
import { writeFiles } from '../../test/support/sandbox.ts';
import { createRegistryFixture } from './support.ts';

test.each([true, false])(
  'import of a directory serves no file that git ignores (in a repository: %s)',
  async (isRepository) => {
    const { ada, base, env, ok } = await createRegistryFixture();
    const cwd = join(base, 'kit');
    writeFiles(cwd, {
      '.gitignore': '*.local\n/skills/draft\n',
      'skills/deploy/SKILL.md': buildSkillMarkdown('deploy', 'Read ../../shared.local first.'),
      'skills/deploy/steps.md': 'Public.',
      'skills/deploy/settings.local': 'private-value',
      'skills/draft/SKILL.md': buildSkillMarkdown('draft', 'private-value'),
      'shared.local': 'private-value',
    });
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    for (const args of isRepository ? [['init'], ['add', '-A'], ['commit', '-m', 'Start']] : [])
      execFileSync('git', [...identity, ...args], { cwd, env, stdio: 'pipe' });

    await ok('import', cwd, '--as', '@acme/kit');
    const archive = gunzipSync((await ada.get('/@acme/kit/-/kit-1.0.0.tgz')).bytes).toString();
    expect(archive).toContain('Public.');
    expect(archive).not.toContain('private-value');
  },
);
