import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { canDownloadPackages, createOnlineProject } from './support/public-packages.ts';
import { repositoryRoot } from './support/sandbox.ts';
import { getCommandError } from './support/upstream.ts';

const fixturePath = join(repositoryRoot, 'test/fixtures/real-packages.json');
const { packages } = JSON.parse(readFileSync(fixturePath, 'utf8'));

test.runIf(canDownloadPackages).each(Object.entries(packages))(
  '%s installs the expected skills',
  async (spec, expectedSkills) => {
    const project = createOnlineProject();
    if (expectedSkills.length === 0) {
      expect(await getCommandError(project, 'add', spec)).toMatchObject({ code: 'no-skills' });
      return;
    }
    await project.ok('add', spec);
    expect(Object.keys(project.readVisibleSkills())).toEqual(expectedSkills);
  },
);
