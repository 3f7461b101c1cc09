import { expect, test } from 'vitest';
import {
  buildCompletePlugin,
  buildPluginFiles,
  buildSubagentFiles,
  listExistingEntries,
  readClaudePluginManifest,
} from './support/plugin.ts';
import { createSandbox } from './support/sandbox.ts';
import { startCliServer } from './support/serve.ts';
import { editManifest } from './support/settings-page.ts';

const COMPONENTS_ROUTE = '/v1/agent/parts';

test('lists and explains components as the CLI does, and enabling one grants no consent', async () => {
  const { project, registry } = await createSandbox();
  registry.publish('kit', '1.0.0', buildCompletePlugin());
  await project.ok('add', 'kit');
  const { get, call } = await startCliServer(project);
  expect(await get(COMPONENTS_ROUTE)).toEqual((await project.json('list')).parts);
  expect(await get(`${COMPONENTS_ROUTE}/checker`)).toEqual(
    await project.json('why', 'subagent:checker'),
  );

  await call('PATCH', `${COMPONENTS_ROUTE}/subagent:checker`, { enabled: false });
  expect(listExistingEntries(project, '.claude/agents')).toEqual([]);

  const manifest = project.read('skillyard.json');
  const { body } = await call('PATCH', `${COMPONENTS_ROUTE}/hook:kit`, { enabled: true });
  expect(body.notes).toEqual([expect.stringContaining('--allow hooks')]);
  expect([project.read('skillyard.json'), readClaudePluginManifest(project)]).toEqual([
    manifest,
    undefined,
  ]);

  editManifest(project, (manifestData) =>
    Object.assign(manifestData, { policy: { forbiddenKinds: ['commands'] } }),
  );
  await project.ok('install');
  const forbiddenResponse = await call('PATCH', `${COMPONENTS_ROUTE}/command:ship`, {
    enabled: true,
  });
  expect(forbiddenResponse.body.notes).toEqual([
    expect.stringContaining('The policy forbids commands.'),
  ]);
});

test("a global extension's component is disabled and resolved outside the project", async () => {
  const { project, home, registry } = await createSandbox();
  for (const kit of ['one', 'two'])
    registry.publish(kit, '1.0.0', buildPluginFiles(kit, buildSubagentFiles('r', kit)));
  await project.ok('add', '-g', 'one', 'two');
  const { get, call } = await startCliServer(project);
  expect(await get('/v1/agent/part-conflicts')).toMatchObject([
    { name: 'subagent:r', rivals: [{ origin: 'one' }, { origin: 'two' }] },
  ]);
  await call('POST', '/v1/agent/conflicts/subagent:r', { use: 'two' });
  expect(home.read('.claude/agents/r.md')).toContain('\ntwo\n');
  await call('PATCH', `${COMPONENTS_ROUTE}/subagent:r`, { enabled: false });
  expect([listExistingEntries(home, '.claude/agents'), project.exists('skillyard.json')]).toEqual([
    [],
    false,
  ]);
});
