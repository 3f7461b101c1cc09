// Each real agent lists the expected skills, and `why` predicts them.
import { afterAll, describe, expect, test } from 'vitest';
import { createMemoryBlob } from '../../packages/core/src/base/files/blob.ts';
import { parseSkill } from '../../packages/core/src/kinds/skill/parse.ts';
import { printTable } from '../../scripts/bench/table.ts';
import { createSandbox } from '../support/sandbox.ts';
import { CLIENTS } from './clients.ts';
import { getAgentId, PROGRAM_NAMES } from './programs.ts';
import { SCENARIOS, setUpPersonalProjectConflict } from './scenarios.ts';

describe('real agents', () => {
  const results = new Map();
  const recordResult = (title, program, cell) =>
    results.set(title, { ...results.get(title), [program]: cell });
  afterAll(() => {
    const rows = [...results].map(([title, cells]) => [
      title,
      ...PROGRAM_NAMES.map((id) => cells[id]),
    ]);
    if (rows.length > 0) printTable('Conformance', ['Case', ...PROGRAM_NAMES], rows);
  });

  /** `[name, description]` of each skill. Claude Code adds the scope to a description. */
  async function listLoadedSkills(program, project) {
    const skills = await CLIENTS[program](project);
    return skills
      .map(({ name, description }) => [name, description.replace(/ \((?:user|project)\)$/, '')])
      .sort();
  }

  /** Returns the descriptions of the skills that `why` predicts `program` loads under `name`. */
  async function getPredictedDescriptions(program, project, name) {
    const { loads } = (await project.json('why', name)).agents[getAgentId(program)];
    const descriptions = loads.map(({ path }) => {
      const bytes = Buffer.from(project.read(path));
      return parseSkill(createMemoryBlob(bytes), path).skill.description;
    });
    return descriptions.sort();
  }

  describe.each(Object.entries(SCENARIOS))('%s', (title, setUp) => {
    test.each(PROGRAM_NAMES)('%s', async (program) => {
      recordResult(title, program, 'FAIL');
      const user = await createSandbox();
      const expected = Object.entries(await setUp(user)).sort();
      expect(await listLoadedSkills(program, user.project)).toEqual(expected);
      for (const [name, description] of expected) {
        expect(await getPredictedDescriptions(program, user.project, name)).toEqual([description]);
      }
      recordResult(title, program, 'pass');
    });
  });

  const title = 'Unmanaged personal and project skills: `why` predicts';
  test.each(PROGRAM_NAMES)(`${title} %s`, async (program) => {
    recordResult(title, program, 'FAIL');
    const user = await createSandbox();
    await setUpPersonalProjectConflict(user);
    const loadedDescriptions = (await listLoadedSkills(program, user.project)).map(
      ([, description]) => description,
    );
    const predictedDescriptions = await getPredictedDescriptions(program, user.project, 'tidy');
    // OpenCode loads one of the two skills nondeterministically.
    const isOpenCode = getAgentId(program) === 'opencode';
    if (isOpenCode)
      expect(predictedDescriptions.map((description) => [description])).toContainEqual(
        loadedDescriptions,
      );
    else expect(loadedDescriptions).toEqual(predictedDescriptions);
    recordResult(
      title,
      program,
      predictedDescriptions.join(isOpenCode ? ' or ' : ' and ').toLowerCase(),
    );
  });
});
