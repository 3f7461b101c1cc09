import { expect, test } from 'vitest';
import { createRegistryFixture } from './support.ts';

test('the audit log has every change and sign-in, and no rejected change', async () => {
  const { ada, adaToken, server, token, ok } = await createRegistryFixture();
  const graceToken = await token('grace');
  await ada.publish('kit', '1.0.0');
  await ada.publish('kit-two', '1.0.0');
  await server.createClient(graceToken).upload('kit', '2.0.0');
  await ada.request('PUT', '/-/package/kit/dist-tags/beta', '1.0.0');
  await ada.request('DELETE', '/-/package/kit/dist-tags/beta');
  await ada.request('PUT', '/kit', { versions: { '1.0.0': { deprecated: 'Old.' } } });
  await ada.request('POST', '/-/package/kit/access', { access: 'restricted' });
  await ok('owner', 'add', 'grace', 'kit');
  await ok('withdraw', 'kit@1.0.0', '--reason', 'Two\nlines \u001b[31m');
  for (const secret of [adaToken, 'wrong']) {
    await server.createClient().request('POST', '/-/sign-in', Buffer.from(`token=${secret}`));
  }
  await ok('token', 'revoke', graceToken);

  const readEvents = async (...args) => JSON.parse(await ok('events', '--json', ...args)).events;
  const events = await readEvents();
  expect(events.map(({ actor, action, subject }) => `${actor} ${action} ${subject}`)).toEqual([
    ...['null token-create ada', 'null token-create grace'],
    ...['ada publish kit@1.0.0', 'ada publish kit-two@1.0.0'],
    ...['ada tag-set kit@1.0.0', 'ada tag-remove kit', 'ada deprecate kit@1.0.0'],
    ...['ada access-set kit', 'null owners-set kit', 'null withdraw kit@1.0.0'],
    ...['ada sign-in ada', 'null sign-in-failed ', 'null token-revoke grace'],
  ]);
  expect(await readEvents('--subject', 'kit', '--user', 'ada')).toHaveLength(5);
  expect(await readEvents('--after', String(events.at(-2).id))).toEqual([events.at(-1)]);
  const text = await ok('events');
  expect(text.trim().split('\n')).toHaveLength(events.length);
  for (const forbiddenText of [adaToken, '\u001b']) expect(text).not.toContain(forbiddenText);
});

test('metrics count requests by route, name no package, and always need a token', async () => {
  const { ada, server } = await createRegistryFixture('--public');
  await ada.publish('vault', '1.0.0');
  await ada.get('/vault/-/vault-1.0.0.tgz');
  await ada.get('/absent');
  await ada.get('/-/team/acme/all/user');
  const { text } = await ada.get('/-/metrics');
  expect(text).toContain('skillyard_downloads_total 1\n');
  expect(text).toContain('skillyard_publishes_total 1\n');
  expect(text).toContain('_seconds_count{method="GET",route="/:name",status="404"} 1\n');
  expect(text).toContain('_seconds_count{method="GET",route="/-/team/*"');
  expect(text).toContain('process_resident_memory_bytes');
  expect(text).not.toContain('vault');
  expect((await server.createClient().get('/-/metrics')).status).toBe(401);
});
