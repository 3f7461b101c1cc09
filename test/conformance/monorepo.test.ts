// The real agents, started in a package of a monorepo.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox.ts';
import { CLIENTS } from './clients.ts';
import { DRIVERS } from './drivers.ts';
import { getAgentId, PROGRAM_NAMES } from './programs.ts';
import { createDescribedSkill } from './scenarios.ts';
import { USAGE_CASES } from './skill-fixtures.ts';
import { defineUsageTests } from './skill-usage.ts';

/**
 * Returns `[name, description]` of the skills that the agent lists, and of those that `why`
 * predicts.
 */
async function getListedAndPredictedSkills(program, directory) {
  const catalogNames = (await CLIENTS[program](directory)).map(({ name, description }) => [
    name,
    description.replace(/ \(project\)$/, ''),
  ]);
  const predicted = [];
  for (const { name } of (await directory.json('list')).skills)
    for (const { path } of (await directory.json('why', name)).agents[getAgentId(program)].loads)
      predicted.push([name, /^description: (.*)/m.exec(readFileSync(path, 'utf8'))[1]]);
  return { listed: catalogNames.sort(), predicted: predicted.sort() };
}

/**
 * Returns the usage case `name`, set up in `setupDirectory`, with the agent started in the package
 * `web`.
 */
function createPackageCase(name, setupDirectory) {
  return {
    isInAncestorDirectory: setupDirectory === '.',
    async setUp(user) {
      const { project } = user;
      project.write({ 'skillyard.json': '{}', 'web/skillyard.json': '{}' });
      await USAGE_CASES[name].setUp({ ...user, project: project.at(setupDirectory) });
      if (name.startsWith('Control')) project.remove('web/skillyard.json');
      else await project.ok('install');
      user.project = project.at('web');
    },
  };
}

describe('real agents in a monorepo', () => {
  test.each(PROGRAM_NAMES)(
    "%s lists the root's skills and the package's, each once",
    async (program) => {
      const { project, registry } = await createSandbox();
      const web = project.at('apps/web');
      registry.publish('base', '1.0.0', createDescribedSkill('skills', 'deploy', 'Root extension'));
      registry.publish(
        'both',
        '1.0.0',
        createDescribedSkill('skills', 'review', 'In both manifests'),
      );
      registry.publish(
        'react',
        '1.0.0',
        createDescribedSkill('skills', 'hooks', 'Package extension'),
      );
      project.write(createDescribedSkill('.claude/skills', 'tidy', 'Root, by hand'));
      web.write(createDescribedSkill('.agents/skills', 'style', 'Package, by hand'));
      await web.ok('add', '--here', 'react', 'both');
      await project.ok('add', 'base', 'both');
      const { listed: catalogNames, predicted } = await getListedAndPredictedSkills(program, web);
      // Cline reads only the repository root, regardless of the working directory.
      const packageSkillNames = program === 'cline' ? [] : ['hooks', 'style'];
      expect(catalogNames.map(([name]) => name)).toEqual(
        ['deploy', 'review', 'tidy', ...packageSkillNames].sort(),
      );
      expect(predicted).toEqual(catalogNames);
    },
  );

  test.each(PROGRAM_NAMES)(
    '`why` predicts what %s loads from nested unmanaged skills',
    async (program) => {
      const { project } = await createSandbox();
      const skills = {
        near: ['.agents', '.claude', 'a/.agents', 'a/.claude'],
        crossed: ['.github', '.pi', '.codex', 'a/b/.agents', 'a/b/.claude'],
        linked: ['.agents'],
      };
      for (const [name, directories] of Object.entries(skills))
        for (const directory of directories)
          project.write(createDescribedSkill(`${directory}/skills`, name, `In ${directory}`));
      project.write({ 'a/b/.agents/skills/linked': { link: '../../../../.agents/skills/linked' } });
      const { listed: catalogNames, predicted } = await getListedAndPredictedSkills(
        program,
        project.at('a/b'),
      );
      if (getAgentId(program) !== 'opencode') return expect(predicted).toEqual(catalogNames);
      // OpenCode loads one skill for each name, nondeterministically.
      expect(catalogNames.map(([name]) => name)).toEqual(Object.keys(skills).sort());
      expect(predicted).toEqual(expect.arrayContaining(catalogNames));
    },
  );

  describe('use', () => {
    defineUsageTests(PROGRAM_NAMES, {
      'Inherited by a package': createPackageCase('Project install', '.'),
    });
    defineUsageTests(
      PROGRAM_NAMES.filter((program) => program !== 'cline'),
      { 'Installed in a package': createPackageCase('Project install', 'web') },
    );
    defineUsageTests(
      PROGRAM_NAMES.filter((program) => DRIVERS[program].permission),
      {
        'Control: committed at the root': createPackageCase('Control: committed directories', '.'),
      },
    );
  });
});
