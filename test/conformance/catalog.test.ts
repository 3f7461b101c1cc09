// Tests each adapter's `catalogLimit` in the real agent, at 95% and 105% of the limit.
import { expect, test } from 'vitest';
import { AGENTS } from '../../packages/core/src/agents/table.ts';
import { createSandbox } from '../support/sandbox.ts';
import { startAgent } from './model.ts';

const getSkillName = (index) => `probe-${String(index).padStart(4, '0')}`;
const getDescription = (name) => `${'Does one small thing. '.repeat(9)}That is ${name}.`;

const CATALOG_LIMITS = AGENTS.flatMap(({ id, catalogLimit }) =>
  catalogLimit ? { ...catalogLimit, agent: id } : [],
);

test.each(CATALOG_LIMITS.flatMap((limit) => [0.95, 1.05].map((fill) => ({ ...limit, fill }))))(
  '$agent at $fill of its catalog capacity',
  async ({ agent, capacity, computeCost, omittedOnOverflow, fill }) => {
    const user = await createSandbox();
    const skillCount = Math.round(
      (fill * capacity) / computeCost(getSkillName(0), getDescription(getSkillName(0))),
    );
    const names = Array.from({ length: skillCount }, (_, index) => getSkillName(index));
    const files = names.map((name) => [
      `skills/${name}/SKILL.md`,
      `---\nname: ${name}\ndescription: ${getDescription(name)}\n---\nDo it.\n`,
    ]);
    user.registry.publish('kit', '1.0.0', Object.fromEntries(files));
    await user.project.ok('add', 'kit');
    const { prompt, end } = await startAgent(agent, user);
    const omittedNames = names.filter(
      (name) => !prompt.includes(omittedOnOverflow === 'skills' ? name : getDescription(name)),
    );
    expect(omittedNames.length > 0, `${omittedNames.length} of ${skillCount} are omitted`).toBe(
      fill > 1,
    );
    await end();
  },
);
