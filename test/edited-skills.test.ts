import { utimesSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { openProject } from '../packages/core/src/index.ts';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';
import { startCliServer } from './support/serve.ts';

const EDITS = {
  'same-size': { '.agents/skills/same-size/SKILL.md': buildSkillMarkdown('same-size', 'Two.') },
  'added-file': { '.agents/skills/added-file/notes.md': '' },
  reference: { '.agents/skills/reference/references/a.md': 'B' },
};

test.each([
  ['linked', []],
  ['vendored', ['vendor']],
])('every view marks an edit of a %s skill that preserves mtime', async (_, commands) => {
  const { project, registry } = await createSandbox();
  const names = Object.keys(EDITS);
  registry.publish('kit', '1.0.0', {
    ...buildSkillFiles(Object.fromEntries(names.map((name) => [name, 'One.']))),
    'skills/reference/references/a.md': 'A',
  });
  await project.ok('add', 'kit', '--yes');
  for (const command of commands) await project.ok(command);
  const library = openProject({ cwd: project.root, env: project.env });
  onTestFinished(library.close);
  const server = await startCliServer(project);

  const editedNames: string[] = [];
  for (const [name, files] of Object.entries(EDITS)) {
    const path = project.path(Object.keys(files)[0]);
    const resetMtimes = () => {
      for (const target of name === 'added-file' ? [dirname(path)] : [path])
        utimesSync(target, 1e9, 1e9);
    };
    resetMtimes();
    // After this delay no path is racy, so the next reads are cached.
    await sleep(60);
    const fragmentPath = `/settings/fragments/skill/${name}`;
    const cachedFragment = await server.call('GET', fragmentPath);
    expect(cachedFragment.body).not.toContain('>Edited<');
    const headers = { 'if-none-match': cachedFragment.headers.etag };
    expect((await server.call('GET', fragmentPath, undefined, headers)).status).toBe(304);
    await library.list();

    project.write(files);
    resetMtimes();
    editedNames.push(name);
    expect((await server.call('GET', fragmentPath, undefined, headers)).body).toContain('>Edited<');
    for (const { skills } of [await library.list(), await project.json('list')])
      expect(skills.flatMap((skill) => (skill.edited ? skill.name : []))).toEqual(
        editedNames.toSorted(),
      );
  }
});
