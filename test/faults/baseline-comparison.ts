import { expect } from 'vitest';
import { readFileTree } from './harness.ts';
import { createFaultFixture } from './scenarios.ts';

/**
 * Runs a sequence of commands in `fixture`, and compares each result with a fixture on the default
 * file system.
 */
export async function expectSameAsBaseline(fixture, runCommand, prepare = async () => {}) {
  const baseline = await createFaultFixture(fixture.flags.length > 0 ? 'global' : 'project');
  await Promise.all([baseline.ok('add', '@acme/kit'), runCommand('add', '@acme/kit')]);
  await prepare();
  for (const workspace of [fixture, baseline]) workspace.publishUpdate();
  for (const args of [
    ['update', '--yes'],
    ['eject', 'deploy'],
    ['undo'],
    ['remove', '@acme/kit'],
  ]) {
    await Promise.all([baseline.ok(...args), runCommand(...args)]);
    const [actual, expected] = [fixture.getSnapshot(), baseline.getSnapshot()];
    expect([actual.linked, actual.copied], `${args}`).toEqual([expected.linked, expected.copied]);
  }
  expect(Object.keys(readFileTree(fixture.base)).filter((path) => path.includes('-stage'))).toEqual(
    [],
  );
}
