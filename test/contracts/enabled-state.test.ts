import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { readFileTree } from '../faults/harness.ts';
import { buildSkillFiles } from '../support/archive.ts';
import { createSandboxFromFixture } from '../support/fixture.ts';
import { prefixPaths } from '../support/plugin.ts';
import { createDedicatedRedis, hasRedis } from '../support/redis.ts';
import { readFixture } from './read-fixture.ts';
import { writeRedisEnabledStates } from './stored-scenarios.ts';

// keyv builds these keys and values. If its format changes, a read misses without an error and
// every disabled skill is enabled again.

async function listDisabled(project) {
  const { skills, parts } = await project.json('list');
  return [...skills, ...parts].filter(({ enabled }) => !enabled).map(({ name }) => name);
}

describe('on disk', () => {
  test('the global and the project key disable skills and components', async () => {
    const { project } = await createSandboxFromFixture(readFixture('installed-project'));
    // The project's copy is read only after a move. Removing it leaves keyv as the only source.
    project.remove('.skillyard/switches.json');
    expect(await listDisabled(project)).toEqual(['format', 'jot', 'ship']);
  });

  test('disable extends the stored values, under the same keys', async () => {
    const { project, home } = await createSandboxFromFixture(readFixture('installed-project'));
    await project.ok('disable', 'draft');
    await project.ok('disable', '-g', 'todo-global');
    expect(readFileTree(home.path('.skillyard/state'))).toEqual({
      'v1%3Aenabled_skills': '{"value":{"on":[],"off":["jot","todo-global"]}}',
      [`v1%3Aenabled_skills%3A${encodeURIComponent(project.root)}`]:
        '{"value":{"on":[],"off":["command:ship","draft","format"]}}',
    });
  });

  /** `allow-list` has the skills `deploy` and `review`, after `setEnabled(['review'])`. */
  test('an allow list disables every other skill, also a new one', async () => {
    const { project } = await createSandboxFromFixture(readFixture('allow-list'));
    project.write(prefixPaths('.agents', buildSkillFiles({ later: 'New.' })));
    expect(await listDisabled(project)).toEqual(['deploy', 'later']);
  });

  test("the project's copy applies after a move", async () => {
    const fixture = JSON.stringify(readFixture('allow-list')).replaceAll('"project/', '"moved/');
    const { project } = await createSandboxFromFixture(JSON.parse(fixture));
    const movedProject = project.at('../moved');
    movedProject.git('init', '-q');
    expect(await listDisabled(movedProject)).toEqual(['deploy']);
  });
});

/** `redis` has every key and value that `writeRedisEnabledStates` left in an empty Redis. */
describe.skipIf(!hasRedis)('in Redis', () => {
  async function startRedis() {
    const redis = await createDedicatedRedis();
    await redis.start();
    const { port, password } = new URL(redis.url);
    const env = { PATH: process.env.PATH, REDISCLI_AUTH: password };
    const runCommand = (...args) =>
      execFileSync('redis-cli', ['-p', port, ...args], { env, encoding: 'utf8' }).trim();
    return { url: redis.url, runCommand };
  }

  test('the global key, the default key and SKILLYARD_REDIS_KEY disable skills', async () => {
    const { url, runCommand } = await startRedis();
    for (const entry of Object.entries(readFixture('redis'))) runCommand('set', ...entry);
    const sandbox = await createSandboxFromFixture(readFixture('installed-project'));
    const project = sandbox.project.withEnv({ SKILLYARD_REDIS_URL: url });
    expect(await listDisabled(project)).toEqual(['deploy', 'todo-global', 'checker']);
    expect(await listDisabled(project.withEnv({ SKILLYARD_REDIS_KEY: 'team' }))).toEqual([
      'deploy',
      'draft',
      'format',
      'jot',
      'notes',
      'todo',
      'todo-global',
    ]);
  });

  test('disable and setEnabled write the same keys and values, without an expiry', async () => {
    const { url, runCommand } = await startRedis();
    await writeRedisEnabledStates(
      await createSandboxFromFixture(readFixture('installed-project')),
      url,
    );
    const keys = runCommand('keys', '*').split('\n');
    const entries = keys.map((key) => [key, runCommand('get', key)]);
    expect(Object.fromEntries(entries)).toEqual(readFixture('redis'));
    expect(keys.map((key) => runCommand('ttl', key))).toEqual(['-1', '-1', '-1']);
  });
});
