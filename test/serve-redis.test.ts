import { expect, test } from 'vitest';
import { createDedicatedRedis, hasRedis } from './support/redis.ts';
import { createSandbox } from './support/sandbox.ts';
import { startCliServer } from './support/serve.ts';
import { buildSkillsInDirectory } from './support/skills.ts';

const ENABLED_ROUTE = '/v1/agent/skills/enabled';

test.skipIf(!hasRedis)(
  'servers share one enabled set through Redis, and recover from Redis failures',
  async () => {
    const { project, clone } = await createSandbox();
    project.write(buildSkillsInDirectory('.skills', 'a', 'b'));
    const redis = await createDedicatedRedis();
    await redis.start();
    const env = { SKILLYARD_REDIS_URL: redis.url };
    const [localProject, clonedProject] = [
      project.withEnv(env),
      clone({ newUser: true }).withEnv(env),
    ];
    const [firstServer, secondServer] = await Promise.all([
      startCliServer(localProject),
      startCliServer(clonedProject),
    ]);
    await firstServer.call('PUT', ENABLED_ROUTE, { skills: ['b'] });
    expect(await secondServer.get(ENABLED_ROUTE)).toEqual(['b']);
    const otherKeyPrompt = await localProject
      .withEnv({ SKILLYARD_REDIS_KEY: 'other' })
      .json('prompt');
    expect(otherKeyPrompt.skills).toEqual(['a', 'b']);

    await redis.kill();
    const [rejectedResponse, failedResult] = await Promise.all([
      firstServer.call('PUT', ENABLED_ROUTE, { skills: [] }),
      localProject.fails('store-unavailable', 'prompt'),
    ]);
    expect([rejectedResponse.status, rejectedResponse.body.error.code]).toEqual([
      500,
      'store-unavailable',
    ]);
    expect(failedResult.stderr).toContain('store-unavailable');
    expect(JSON.stringify([rejectedResponse, failedResult])).not.toContain('hunter2');

    await redis.start();
    const responses = await Promise.all(
      [firstServer, firstServer, secondServer, secondServer].map(({ get }) => get(ENABLED_ROUTE)),
    );
    expect(responses).toEqual([['b'], ['b'], ['b'], ['b']]);

    redis.signal('SIGSTOP');
    expect((await firstServer.get(ENABLED_ROUTE)).error.code).toBe('store-unavailable');
    redis.signal('SIGCONT');
    await clonedProject.ok('enable', 'a');
    expect(await firstServer.get(ENABLED_ROUTE)).toEqual(['a', 'b']);
    expect((await firstServer.stop('SIGTERM')).code).toBe(0);
  },
);
