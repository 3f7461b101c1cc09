import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from '../support/archive.ts';
import { buildCompletePlugin, buildPluginFiles, buildSubagentFiles } from '../support/plugin.ts';
import { createSandbox, repositoryRoot } from '../support/sandbox.ts';
import { library, openLibrary } from './built-library.ts';
import { describeExportedTypes } from './exported-types.ts';
import { describeShape, formatSections, formatShapes, RESULT_RECORD_PATH } from './json-shape.ts';

test('the library keeps its exports and the members of its types', async () => {
  const sections = {
    types: describeExportedTypes(join(repositoryRoot, 'packages/core/src/index.ts')),
    values: describeShape([{ ...library }]),
  };
  await expect(formatSections(sections)).toMatchFileSnapshot('snapshots/library-exports.txt');
});

test('the documented calls keep the members of their results and callback arguments', async () => {
  const sandbox = await createSandbox();
  const { registry } = sandbox;
  const createFiles = (version) => ({
    ...buildCompletePlugin(version),
    'skills/review/SKILL.md': buildSkillMarkdown('review', version, 'allowed-tools: Read\n'),
    'skills/review/scripts/run.sh': `echo ${version}\n`,
    'skills/review/references/rules.md': 'Rules.\n',
  });
  registry.publish('kit', '1.0.0', createFiles('one'));
  registry.publish(
    'other',
    '1.0.0',
    buildPluginFiles('other', buildSkillFiles({ review: 'Other.' }), buildSubagentFiles('checker')),
  );
  const project = openLibrary(sandbox);
  onTestFinished(project.close);

  const results = { openProject: [project] };
  const record = (title, value) => {
    results[title] = [...(results[title] ?? []), value];
    return value;
  };
  const callAndRecord = async (method, ...args) => record(method, await project[method](...args));
  const createCallback =
    (title) =>
    (...args) =>
      record(`${title} arguments`, { ...args }) && true;
  const approve = createCallback('approve');

  await callAndRecord('info', 'kit');
  await callAndRecord('readFrom', 'kit', 'review');
  await callAndRecord('add', 'kit', {
    plugins: ['kit'],
    approve,
    askToAllow: createCallback('askToAllow'),
  });
  await callAndRecord('add', 'other', { plugins: ['other'], approve });
  await callAndRecord('conflicts');
  await callAndRecord('partConflicts');
  await callAndRecord('explain', 'review');
  await callAndRecord('explainPart', 'subagent:checker');
  await callAndRecord('choose', 'review', { from: 'other', as: 'other-review' });
  await callAndRecord('choices');
  await callAndRecord('disable', 'deploy');
  await callAndRecord('list');
  await callAndRecord('prompt', { budget: 150 });
  await callAndRecord('search', 'review');
  await callAndRecord('load', 'review');
  await callAndRecord('files', 'review');
  await callAndRecord('readFile', 'review', 'references/rules.md');
  await callAndRecord('only', ['review']);
  for (const skill_name of ['review', 'absent']) {
    await callAndRecord(
      'handleLoadSkill',
      { skill_name },
      createCallback('handleLoadSkill approve'),
    );
    await callAndRecord('handleReadSkillFile', { skill_name, path: 'references/rules.md' });
  }
  for (const input of [{ query: 'review' }, {}]) await callAndRecord('handleSearchSkills', input);
  await callAndRecord('enable', 'deploy');
  await callAndRecord('setEnabled', ['review']);
  registry.publish('kit', '1.1.0', createFiles('two'));
  await callAndRecord('update', [], { approve });
  await callAndRecord('install');

  const changes = Promise.withResolvers();
  await callAndRecord('watch', changes.resolve);
  await callAndRecord('remove', 'other');
  record('watch listener argument', await changes.promise);
  record('toolMatcher', library.toolMatcher(['Read']));
  const error = await project.load('absent').catch((thrown) => thrown);
  expect(error).toBeInstanceOf(library.SkillyardError);
  expect(error.code).toBe('unknown-skill');
  record('SkillyardError', error);

  await expect(formatShapes(results, RESULT_RECORD_PATH)).toMatchFileSnapshot(
    'snapshots/library-results.txt',
  );
});
