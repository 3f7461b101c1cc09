import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import {
  createRegistryStorage,
  postgresUrl,
  registryCliPath,
} from '../../registry/test/support.ts';
import { buildSkillFiles, buildSkillMarkdown } from '../support/archive.ts';
import { startRegistry } from '../support/npm-registry.ts';
import { createTempDirectory, repositoryRoot, runProgram, writeFiles } from '../support/sandbox.ts';
import { waitForStartupJson } from '../support/serve.ts';
import { describeShape, formatShapes } from './json-shape.ts';

/** The objects whose keys are data. */
const RECORD_PATH = /\.(?:claims|rows)$/;

/**
 * Unpacks the format 3 SQLite database, which has rows in every table. Returns a function that runs
 * the CLI on it.
 */
function openDatabase(env = {}) {
  const base = createTempDirectory();
  const fixture = readFileSync(join(repositoryRoot, 'registry/test/fixtures/format-3.db.gz'));
  writeFiles(base, { 'data/registry.db': gunzipSync(fixture) });
  const defaults = { PATH: process.env.PATH, HOME: base };
  const options = { cwd: base, env: { ...defaults, ...env } };
  return (...args) =>
    runProgram(process.execPath, [registryCliPath, ...args, '--data', 'data'], options);
}

/** Returns the name of each subcommand in a help text. */
const parseCommandNames = (help) =>
  help.split('Commands:')[1].match(/(?<=^ {2})(?!help )[a-z][\w-]*/gm);

test("the --json output of each of the registry's commands keeps its key paths and types", async () => {
  const run = openDatabase();
  const outputs = {};
  async function record(name, args = [], exitCode = 0) {
    const { code, stdout, stderr } = await run(...name.split(' '), ...args, '--json');
    expect(code, stderr).toBe(exitCode);
    const output = JSON.parse(stdout);
    const title = output.error ? 'error' : name;
    outputs[title] = [...(outputs[title] ?? []), output];
    return output;
  }
  const origin = await startRegistry();
  origin.publish('copied', '1.0.0', { 'skills/loose/SKILL.md': buildSkillMarkdown('Loose') });
  const issuer = ['--issuer', 'https://ci.example.invalid'];

  for (const group of ['token', 'user', 'team', 'scope', 'trust', 'mirror']) {
    await record(`${group} list`);
  }
  await record('events');
  await record('downloads');
  await record('withdraw', ['@acme/kit@1.1.0', '--reason', 'Obsolete.']);
  await record('downloads', ['@acme/kit@1.1.0']);
  const { id } = await record('token create', ['ada', '--scope', '@acme', '--expires', '30d']);
  await record('token revoke', [id]);
  await record('user add', ['new']);
  await record('team add', ['security', 'new']);
  await record('team remove', ['security', 'new']);
  await record('scope add', ['@new', '--owner', 'ada', '--publisher', 'new']);
  await record('scope revoke', ['@new', 'new']);
  const claim = ['--claim', 'repository_id=42'];
  const rule = await record('trust add', ['@sec', '--as', 'ci', ...issuer, ...claim]);
  await record('trust remove', [rule.id]);
  await record('scope remove', ['@new']);
  await record('owner add', ['new', 'notes']);
  await record('owner remove', ['new', 'notes']);
  await record('owner list', ['notes']);
  await record('access', ['restricted', 'notes']);
  await record('withdraw', ['mirrored@1.0.0', '--reason', 'Obsolete.']);
  await record('mirror list');
  await record('mirror resume', ['mirrored']);
  await record('mirror remove', ['mirrored']);
  const { failed } = await record('import', ['copied', 'absent', '--registry', origin.url], 1);
  expect(failed).toMatchObject([{ code: 'not-found' }]);
  origin.publish('copied', '1.1.0', buildSkillFiles({ copied: 'New.' }));
  await record('sync', ['copied']);
  await record('user remove', ['ada']);
  await record('backup', ['backup.db']);
  expect((await record('backup', ['backup.db'], 1)).error.code).toBe('file-exists');

  const server = run('serve', '--port', '0', '--json');
  outputs.serve = [await waitForStartupJson(server)];

  const commandNames = parseCommandNames((await run('--help')).stdout);
  const recordedNames = Object.keys(outputs).map((name) => name.split(' ')[0]);
  expect(commandNames.filter((name) => !recordedNames.includes(name))).toEqual([
    'move-to-postgres',
  ]);
  await expect(formatShapes(outputs, RECORD_PATH)).toMatchFileSnapshot(
    'snapshots/registry-cli.txt',
  );
});

test.skipIf(!postgresUrl)('move-to-postgres --json keeps its key paths and types', async () => {
  const { env } = await createRegistryStorage();
  const { code, stdout, stderr } = await openDatabase(env)('move-to-postgres', '--json');
  expect(code, stderr).toBe(0);
  expect(describeShape([JSON.parse(stdout)], RECORD_PATH)).toEqual([
    '(root): object',
    'rows: object',
    'rows.*: number',
  ]);
});
