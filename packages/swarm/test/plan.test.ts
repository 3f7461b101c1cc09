import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mayOverlap } from '../skills/swarm/scripts/lib/file-conflicts.mjs';
import { groupIntoWaves } from '../skills/swarm/scripts/lib/order.mjs';

const resolveFromTest = (path) => fileURLToPath(new URL(path, import.meta.url));
const runScript = (input, ...args) =>
  spawnSync(process.execPath, [resolveFromTest('../skills/swarm/scripts/plan.mjs'), '-', ...args], {
    input,
    encoding: 'utf8',
  });
const createStage = (id, fields) => ({ id, task: 'Do it', done: 'Tests pass', ...fields });
const checkStages = (stages, ...args) =>
  JSON.parse(runScript(JSON.stringify({ stages }), '--json', ...args).stdout);
const example = /```json\n(.*?)```/s.exec(
  readFileSync(resolveFromTest('../skills/swarm/SKILL.md'), 'utf8'),
)[1];

test("the skill's example, also with a BOM and CRLF, prints the output in the README", () => {
  const expectedOutput = /plan\.json\n(.*?)```/s.exec(
    readFileSync(resolveFromTest('../README.md'), 'utf8'),
  )[1];
  expect(runScript(example)).toMatchObject({ status: 0, stdout: expectedOutput });
  expect(runScript(`\ufeff${example.replaceAll('\n', '\r\n')}`).stdout).toBe(expectedOutput);
});

test('lists the stages that are ready to start', () => {
  expect(checkStages(JSON.parse(example).stages, '--finished', 'contract, api').ready).toEqual([
    'ui',
  ]);
});

test.each([
  [[], /at least one stage/],
  [[createStage('a'), createStage('a')], /Two stages are called "a"/],
  [[createStage('a', { needs: ['b'] })], /"a" needs "b", which is not a stage/],
  [[createStage('a', { dependsOn: [] })], /unknown key "dependsOn"/],
  [[createStage('a', { done: ' ' })], /has no "done"/],
  [[createStage('a', { size: '2' })], /"size" must be/],
  [[createStage('a', { writes: ['../x'] })], /path from the project's root/],
  [
    [
      createStage('z', { needs: 'a' }),
      createStage('a', { needs: 'b' }),
      createStage('b', { needs: 'a' }),
    ],
    /: a -> b -> a\./,
  ],
  [
    [createStage('a', { writes: './src/' }), createStage('b', { writes: 'src\\b.ts' })],
    /"a" writes src while "b" writes src\/b.ts/,
  ],
  [
    [
      createStage('a', { reads: 'x' }),
      createStage('b'),
      createStage('c', { needs: 'b', writes: 'x' }),
    ],
    /"c" writes x while "a" reads x/,
  ],
])('rejects plan %#', (stages, message) => {
  expect(checkStages(stages)).toEqual({ errors: [expect.stringMatching(message)] });
});

test('transitively ordered stages may share files, and a sequential plan gets a warning', () => {
  const chain = [
    createStage('a', { writes: 'x' }),
    createStage('b', { needs: 'a' }),
    createStage('c', { needs: 'b', writes: 'x' }),
  ];
  expect(checkStages(chain)).toMatchObject({
    errors: [],
    warnings: [expect.stringMatching(/yourself/)],
  });
});

test('exits with 1 for bad JSON and 2 for bad usage', () => {
  expect(runScript('stages:')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/as JSON/),
  });
  expect(runScript('', '--nope').status).toBe(2);
});

test.each([
  ['src', 'src/a.ts', true],
  ['.', 'a', true],
  ['README.md', 'readme.md', true],
  ['src/*.ts', 'src/a.ts', true],
  ['src/a*', 'src/*.ts', true],
  ['**/*.md', 'docs', true],
  ['src/{a,b}.ts', 'src/b.ts', true],
  ['src/api', 'src/api2', false],
  ['src/*.ts', 'src/*.css', false],
  ['src/**/*.ts', 'src/ui/a.css', false],
  ['app/[id]/a.ts', 'app/new/a.ts', false],
])('%s and %s overlap: %s', (a, b, expected) => {
  expect([mayOverlap(a, b), mayOverlap(b, a)]).toEqual([expected, expected]);
});

test('each stage is in the wave after its last dependency', async () => {
  const graphs = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 20 });
  const property = fc.property(graphs, (graph) => {
    const stages = graph.map((dependencySeeds, id) => ({
      id,
      needs: id ? dependencySeeds.map((seed) => seed % id) : [],
    }));
    const waves = groupIntoWaves(stages.toReversed());
    const getWaveIndex = (id) => waves.findIndex((wave) => wave.includes(stages[id]));
    for (const { id, needs } of stages)
      expect(getWaveIndex(id)).toBe(Math.max(-1, ...needs.map(getWaveIndex)) + 1);
  });
  await fc.assert(property, { seed: 1 });
});
