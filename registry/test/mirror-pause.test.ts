import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { buildSkillFiles } from '../../test/support/archive.ts';
import { startRegistry } from '../../test/support/npm-registry.ts';
import { runProgram, writeFiles } from '../../test/support/sandbox.ts';
import { createRegistryWithRepository } from './repository.ts';
import {
  createNpmUserEnv,
  createRegistryFixture,
  createRegistryStorage,
  postgresUrl,
} from './support.ts';

const FILES_WITH_SECRET = buildSkillFiles({ deploy: 'The password is quokkazq.', review: 'One.' });

async function createWithdrawnMirror() {
  const registry = await createRegistryWithRepository(FILES_WITH_SECRET);
  await registry.ok('import', registry.source, '--as', '@acme/kit');
  const output = await registry.ok('withdraw', '@acme/kit@1.0.0', '--reason', 'A leak.');
  expect(output).toContain('mirror resume @acme/kit');
  return registry;
}

async function getImportError({ run }, ...args) {
  const { code, stdout } = await run('import', ...args, '--json');
  expect(code).toBe(1);
  return JSON.parse(stdout).failed[0].code;
}

test('a withdrawal pauses sync and import until the operator resumes them', async () => {
  const registry = await createWithdrawnMirror();
  const { ada, ok, run, source, commit, versions } = registry;
  await commit(buildSkillFiles({ review: 'Two.' }));
  expect(JSON.parse(await ok('sync', '--json')).imported).toMatchObject([{ outcome: 'paused' }]);
  expect(await ok('mirror', 'list')).toContain('paused: @acme/kit@1.0.0');
  expect(await getImportError(registry, source, '--as', '@acme/kit')).toBe('mirror-paused');
  await ok('mirror', 'remove', '@acme/kit');
  expect(await getImportError(registry, './repository', '--as', '@acme/kit')).toBe('mirror-paused');
  expect([await versions(), await ada.searchSkills('quokkazq')]).toEqual([[], []]);

  await commit(buildSkillFiles({ deploy: 'Fixed.' }));
  expect(await ok('mirror', 'resume', '@acme/kit')).toContain('Resumed');
  await ok('import', source, '--as', '@acme/kit');
  expect(await versions()).toEqual(['1.0.1']);
  expect(await ok('mirror', 'list')).toContain('active');
  expect(await ok('mirror', 'resume', '@acme/kit')).toContain('is not paused');
  expect(await ok('events')).toContain('mirror-resume');
  expect((await run('mirror', 'resume', 'absent')).stderr).toContain('[not-found]');
});

test('the same source or the same skills cannot be imported under another name', async () => {
  const registry = await createWithdrawnMirror();
  const { ada, ok, base, source, commit } = registry;
  writeFiles(join(base, 'copy'), FILES_WITH_SECRET);
  writeFiles(join(base, 'unrelated'), buildSkillFiles({ other: 'Go.' }));
  const head = await commit(buildSkillFiles({ review: 'Two.' }));
  for (const spec of [source, `${source}#${head}`, './copy']) {
    expect(await getImportError(registry, spec, '--as', '@acme/twin')).toBe('mirror-paused');
  }
  await ok('import', './unrelated', '--as', '@acme/twin');
  expect(await ada.searchSkills('')).toEqual(['other']);
});

test('a second mirror of the source is paused too, and an unrelated preset is not', async () => {
  const { ada, ok, base, source, commit } = await createRegistryWithRepository(
    buildSkillFiles({ deploy: 'One.' }),
  );
  for (const name of ['first', 'second']) {
    const manifest = JSON.stringify({ skillyard: { extensions: { [`${name}-base`]: '^1' } } });
    writeFiles(join(base, name), { 'package.json': manifest });
    await ok('import', `./${name}`, '--as', `${name}-preset`);
    await ok('import', source, '--as', name);
  }
  await commit(FILES_WITH_SECRET);
  await ok('sync', 'first');
  for (const spec of ['first@1.0.1', 'first-preset@1.0.0'])
    await ok('withdraw', spec, '--reason', 'No.');
  const { imported } = JSON.parse(await ok('sync', '--json'));
  expect(imported.map(({ outcome }) => outcome)).toEqual(['paused', 'paused', 'paused', 'known']);
  expect((await ada.get('/-/web/second/versions')).text).toContain('mirror is paused');
});

test('an import that waits for review cannot be approved during a pause', async () => {
  const { ada, ok, source, commit, versions } =
    await createRegistryWithRepository(FILES_WITH_SECRET);
  await ok('import', source, '--as', '@acme/kit');
  await ok('scope', 'add', '@acme', '--owner', 'ada', '--review');
  await commit(buildSkillFiles({ review: 'Two.' }));
  await ok('sync');
  expect(await ok('withdraw', '@acme/kit@1.0.0', '--reason', 'No.')).toContain('@acme/kit: 1.0.1');
  const [reviewPath] = /\/-\/reviews\/\w+/.exec((await ada.get('/-/reviews')).text);
  const { status, text } = await ada.post(`${reviewPath}/approve`);
  expect([status, text]).toEqual([409, expect.stringContaining('mirror resume')]);
  expect(await versions()).toEqual([]);
});

test("an owner's npm unpublish pauses the mirror of a package", async () => {
  const [{ ada, adaToken, url, ok }, origin] = await Promise.all([
    createRegistryFixture(),
    startRegistry(),
  ]);
  origin.publish('kit', '1.0.0', FILES_WITH_SECRET);
  await ok('import', 'kit', '--registry', origin.url, '--owner', 'ada');
  const env = createNpmUserEnv(url, adaToken);
  const args = ['unpublish', 'kit@1.0.0', '--force', '--registry', url];
  const { code, stderr } = await runProgram('npm', args, { cwd: env.HOME, env });
  expect([code, stderr]).toEqual([0, expect.stringContaining('Copies remain')]);
  origin.publish('kit', '1.1.0', { ...FILES_WITH_SECRET, ...buildSkillFiles({ review: 'Two.' }) });
  expect(await ok('sync')).toContain('are paused');
  expect((await ada.get('/kit')).body.versions).toEqual({});
});

test('a pause and a group confirmation survive backup or move-to-postgres', async () => {
  const [{ env, base, ok }, restoredStorage] = await Promise.all([
    createRegistryStorage(),
    createRegistryStorage(),
  ]);
  const { DATABASE_URL } = env;
  delete env.DATABASE_URL;
  for (const name of ['paused', 'resumed']) {
    writeFiles(join(base, name), buildSkillFiles({ [name]: 'Go.' }));
    await ok('import', `./${name}`, '--as', name);
    await ok('withdraw', `${name}@1.0.0`, '--reason', 'No.');
  }
  await ok('mirror', 'resume', 'resumed');
  {
    using sqlite = new DatabaseSync(join(base, 'data/registry.db'));
    sqlite.prepare("insert into members values ('ada', 'idp', 1, ?)").run(new Date().toJSON());
  }
  await ok('backup', join(restoredStorage.data, 'registry.db'));
  if (postgresUrl) {
    restoredStorage.env.DATABASE_URL = DATABASE_URL;
    await restoredStorage.ok('move-to-postgres');
  }
  expect(await restoredStorage.ok('mirror', 'list')).toMatch(
    /paused: paused@1.0.0.*\nresumed .* active/,
  );
  expect(JSON.parse(await restoredStorage.ok('team', 'list', '--json')).members).toMatchObject([
    { from: 'provider', isExpired: false },
  ]);
});
