import { stripVTControlCharacters } from 'node:util';
import { describe, expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';
import { hasTerminal, runOnTerminal } from './support/terminal.ts';
import { createUpstream, getCommandError, redirectForgesToUpstreams } from './support/upstream.ts';

const formatDescribedSkill = (name, description, header = '') =>
  `---\nname: ${name}\ndescription: ${description}\n${header}---\nDo it.\n`;
const generateNames = (count, prefix) =>
  Array.from({ length: count }, (_, index) => `${prefix}-${index}`);
const splitPlainLines = (text) => stripVTControlCharacters(text).trimEnd().split(/\r?\n/);

/** Publishes 40 skills, each with a script and a minor warning, followed by 5 invalid skills. */
async function createCollectionFixture() {
  const fixture = await createSandbox();
  const files = [
    ...generateNames(40, 'fine').flatMap((name) => [
      [`skills/a-${name}/SKILL.md`, buildSkillMarkdown(name)],
      [`skills/a-${name}/scripts/go.sh`, 'echo go\n'],
    ]),
    ...generateNames(5, 'lost').map((name) => [
      `skills/${name}/SKILL.md`,
      `---\nname: ${name}\n---\n`,
    ]),
  ];
  fixture.registry.publish('kit', '1.0.0', Object.fromEntries(files));
  return fixture;
}

async function captureScreen(directory, columns, ...args) {
  const { code, stdout } = await runOnTerminal({ ...directory, columns }, ...args).finished;
  expect(code, stdout).toBe(0);
  return splitPlainLines(stdout.split('\r\x1b[K').at(-1));
}

describe('a large change', () => {
  test('fits on one screen, with the invalid skills first and no minor warnings', async () => {
    const { project } = await createCollectionFixture();
    const lines = splitPlainLines((await project.ok('add', 'kit')).stderr);
    expect(lines.length).toBeLessThanOrEqual(25);
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
    expect(lines[0]).toMatch(/^\+ kit 1\.0\.0 {2}40 skills: fine-0, /);
    expect(lines[1]).toMatch(/^error: kit: lost-0\/SKILL\.md:1: There is no description/);
    expect(lines).toContain('  and 4 more like it: lost-1, lost-2, lost-3, lost-4');
    expect(lines).toContainEqual(expect.stringMatching(/^has scripts \(40\): fine-0, /));
    expect(lines).toContain('Not shown: 40 remarks.');
    expect(lines.join('\n')).not.toContain('differs from its directory');
  });

  test('is complete with --verbose and --json', async () => {
    const { project } = await createCollectionFixture();
    const { stdout, stderr } = await project.ok('add', 'kit', '--dry-run', '--verbose');
    expect(splitPlainLines(stdout)[0].match(/fine-\d+/g)).toHaveLength(40);
    expect(stdout.match(/has scripts: scripts\/go\.sh/g)).toHaveLength(40);
    expect(splitPlainLines(stderr).map((line) => line.split(':')[0])).toEqual([
      ...Array(5).fill('error'),
      ...Array(40).fill('warning'),
    ]);
    expect((await project.json('add', 'kit')).diagnostics).toHaveLength(45);
  });

  test('prints the count of omitted extensions, and lists the removed skills', async () => {
    const { project, registry } = await createSandbox();
    const names = generateNames(30, 'kit');
    for (const name of names) registry.publish(name, '1.0.0', buildSkillFiles({ [name]: '' }));
    const lines = splitPlainLines((await project.ok('add', ...names)).stderr);
    expect(lines).toHaveLength(25);
    const displayedCount = lines.filter((line) => line.startsWith('+ ')).length;
    expect(lines).toContain(`Not shown: ${30 - displayedCount} extensions.`);

    const bodies = Object.fromEntries(generateNames(30, 'new').map((name) => [name, '']));
    registry.publish('kit-0', '1.1.0', buildSkillFiles(bodies));
    const { stderr } = await project.ok('add', 'kit-0@1.1.0');
    expect(stderr).toMatch(/^~ kit-0 1\.0\.0 → 1\.1\.0 {2}1 removed, 30 added$/m);
    expect(stderr).toContain('warning: 1 skill removed: kit-0\n');
  });

  test.runIf(hasTerminal).each([60, 80, 160])('and the list fit %i columns', async (columns) => {
    const { project } = await createCollectionFixture();
    const addOutput = await captureScreen(project, columns, 'add', 'kit', '--yes');
    expect(addOutput.length).toBeLessThanOrEqual(25);
    expect(addOutput.filter((line) => line.length > columns)).toEqual([]);

    project.write({
      '.agents/skills/wide/SKILL.md': formatDescribedSkill('wide', '漢字'.repeat(200)),
    });
    const listOutput = await captureScreen(project, columns, 'list');
    const table = listOutput.slice(0, listOutput.indexOf(''));
    expect(table[0]).toMatch(/^SKILL +FROM .*DESCRIPTION$/);
    expect(table).toHaveLength(1 + 41);
    const widths = table.map((line) => line.replace(/[漢字]/g, '..').length);
    expect(Math.max(...widths)).toBeLessThanOrEqual(columns);
    expect(widths[1]).toBeGreaterThanOrEqual(columns - 1);
  });
});

describe('list', () => {
  test("prints warnings for unmanaged skills, and for an extension's skills only with --long", async () => {
    const { project } = await createCollectionFixture();
    await project.ok('add', 'kit');
    project.write({ '.agents/skills/folder/SKILL.md': buildSkillMarkdown('mine') });
    const listMismatchedNames = async (...args) =>
      (await project.ok(...args)).stderr.match(/(?<=The name ")[\w-]+/g);
    expect(await listMismatchedNames('list')).toEqual(['mine']);
    expect(await listMismatchedNames('prompt')).toEqual(['mine']);
    expect(await listMismatchedNames('list', '--long')).toHaveLength(41);
    const { diagnostics } = await project.json('list');
    expect(diagnostics.filter(({ code }) => code === 'name-mismatch')).toHaveLength(41);
  });

  test('accepts filter words, and has a long format', async () => {
    const { project, registry } = await createSandbox();
    registry.publish('office', '1.0.0', {
      'skills/pdf/SKILL.md': formatDescribedSkill(
        'pdf',
        'Fills in forms.',
        'allowed-tools: Bash\n',
      ),
      'skills/docx/SKILL.md': formatDescribedSkill('docx', 'Writes letters.'),
    });
    project.write({
      '.agents/skills/survey/SKILL.md': formatDescribedSkill('survey', 'Designs Forms.'),
    });
    await project.ok('add', 'office');
    const listMatchingNames = async (...words) =>
      (await project.json('list', ...words)).skills.map(({ name }) => name);
    expect(await listMatchingNames('FORMS')).toEqual(['pdf', 'survey']);
    expect(await listMatchingNames('office')).toEqual(['docx', 'pdf']);
    expect(await listMatchingNames('office', 'forms')).toEqual(['pdf']);
    expect(await project.ok('list', 'zip')).toMatchObject({
      stdout: '',
      stderr: 'Nothing here matches "zip".\n',
    });
    expect((await project.ok('list', 'pdf', '-l')).stdout).toMatch(
      /^Extensions\n {2}pdf {2}office@1\.0\.0\n {4}Fills in forms\.\n.*\n {4}allowed-tools: Bash\n/,
    );
  });

  test('--long warns about a skill whose files cannot be scanned, and lists the others', async () => {
    const { project } = await createSandbox();
    project.write({
      '.agents/skills/deep/SKILL.md': formatDescribedSkill('deep', 'Nested.'),
      [`.agents/skills/deep/${'d/'.repeat(100)}go.sh`]: '',
      '.agents/skills/flat/SKILL.md': formatDescribedSkill('flat', 'Plain.'),
      '.agents/skills/flat/go.sh': '',
    });
    const { skills, diagnostics } = await project.json('list', '--long');
    expect(skills.map(({ powers }) => powers)).toEqual([undefined, { scripts: ['go.sh'] }]);
    expect(diagnostics).toMatchObject([
      { code: 'unreadable-skill', severity: 'warning', path: skills[0].path },
    ]);
  });

  test("reports the prompt's token count, excluding skills that are hidden from the model", async () => {
    const { project } = await createCollectionFixture();
    await project.ok('add', 'kit');
    await project.ok('disable', 'fine-1');
    const readPromptTokenCount = async () =>
      Number(
        /about ([\d,]+) in every prompt/
          .exec((await project.ok('list')).stdout)[1]
          .replace(',', ''),
      );
    const initialTokenCount = await readPromptTokenCount();
    const manualSkill = formatDescribedSkill(
      'manual',
      'Only by hand.',
      'disable-model-invocation: true\n',
    );
    project.write({ '.agents/skills/manual/SKILL.md': manualSkill });
    const { tokens, text } = await project.json('prompt');
    expect([initialTokenCount, await readPromptTokenCount()]).toEqual([tokens, tokens]);
    // Tags and paths average two to four characters per token.
    expect(text.length / tokens).toBeGreaterThan(2);
    expect(text.length / tokens).toBeLessThan(4);
    expect((await project.ok('list', 'manual')).stdout).toContain('[manual only] Only by hand.');
  });
});

describe("an agent's catalog", () => {
  const createCollectionFiles = (count, prefix, header) =>
    Object.fromEntries(
      generateNames(count, prefix).map((name) => [
        `skills/${name}/SKILL.md`,
        formatDescribedSkill(name, 'Does a thing. '.repeat(70).trim(), header),
      ]),
    );
  const getOverflowMessages = ({ diagnostics }) =>
    diagnostics.filter(({ code }) => code === 'catalog-overflow').map(({ message }) => message);

  test('overflows with a warning that lists the agents and the extensions with the most tokens', async () => {
    const { project, registry } = await createSandbox();
    registry.publish('small', '1.0.0', createCollectionFiles(4, 'small'));
    registry.publish('large', '1.0.0', createCollectionFiles(12, 'large'));
    registry.publish('huge', '1.0.0', createCollectionFiles(16, 'huge'));
    registry.publish(
      'manual',
      '1.0.0',
      createCollectionFiles(30, 'manual', 'disable-model-invocation: true\n'),
    );
    expect(getOverflowMessages(await project.json('add', 'small', 'manual'))).toEqual([]);
    await project.ok('remove', 'manual');
    expect(getOverflowMessages(await project.json('add', 'large'))).toEqual([
      expect.stringMatching(
        /in Copilot CLI \(11\d% full\), so .* Costliest: large \(12 skills, 75%\), small \(4 skills, 25%\)\./,
      ),
    ]);
    expect((await project.ok('add', 'huge')).stderr).toMatch(/in Claude Code .* and Copilot CLI/);
    expect(getOverflowMessages(await project.json('install'))).toEqual([]);
    expect(getOverflowMessages(await project.json('list', '--long'))).toHaveLength(1);

    const manifest = project.readJson('skillyard.json');
    project.write({
      'skillyard.json': JSON.stringify({ ...manifest, policy: { tokenBudget: 99 } }),
    });
    expect((await project.failsCheck(['over-budget'])).stdout).toMatch(
      /budget of 99\. Costliest: huge \(16 skills, 50%\), large \(12 skills, 3\d%\), small /,
    );
  });

  test('is not checked for an agent that the project excludes', async () => {
    const { project, registry } = await createSandbox();
    registry.publish('huge', '1.0.0', createCollectionFiles(30, 'huge'));
    project.write({ 'skillyard.json': '{"agents":["!claude"]}' });
    expect(getOverflowMessages(await project.json('add', 'huge'))).toEqual([
      expect.stringMatching(/^The catalog overflows in Copilot CLI \(\d+% full\), so/),
    ]);
  });
});

describe('a subdirectory of a git repository', () => {
  async function createRepositoryFixture() {
    const fixture = await createSandbox();
    redirectForgesToUpstreams(fixture);
    createUpstream(fixture, 'acme/kit.git', {
      'plugins/web/skills/lint/SKILL.md': buildSkillMarkdown('web-lint'),
      'plugins/api/skills/lint/SKILL.md': buildSkillMarkdown('api-lint'),
    });
    const listExtensionNames = () =>
      Object.keys(fixture.project.readJson('skillyard.json').extensions).sort();
    return { project: fixture.project, listExtensionNames };
  }
  const [webSpec, apiSpec] = ['web', 'api'].map(
    (pluginName) => `acme/kit#path:plugins/${pluginName}/skills/lint`,
  );

  test('is given a short name, or its full name if the short name is in use', async () => {
    const { project, listExtensionNames } = await createRepositoryFixture();
    for (const specs of [[webSpec, apiSpec], [apiSpec], [webSpec]]) {
      await project.ok('add', ...specs);
      expect(listExtensionNames()).toEqual(['@acme/kit.plugins.api.skills.lint', '@acme/lint']);
    }
  });

  test('retains the full name that is already in the manifest', async () => {
    const { project, listExtensionNames } = await createRepositoryFixture();
    await project.ok('add', `@acme/kit.plugins.web.skills.lint@${webSpec}`);
    const lockfile = project.read('skillyard.lock');
    await project.ok('add', webSpec);
    expect(listExtensionNames()).toEqual(['@acme/kit.plugins.web.skills.lint']);
    expect(project.read('skillyard.lock')).toBe(lockfile);
  });
});

test.each([
  ['skillyard.yaml', 'extensions:\n\u00a0\u00a0kit: ^1.0.0\n', 'line 2 has a no-break space'],
  [
    'skillyard.yaml',
    'extensions:\n  kit:\u00a0^1.0.0\n  b: ^1.0.0\n',
    'line 2 has a no-break space',
  ],
  ['skillyard.yaml', '# a\u00a0b\nvendor:\u202ftrue\n', 'line 2 has an unusual space (U+202F)'],
  [
    'skillyard.yaml',
    '```yaml\r\nextensions:\r\n  kit: ^1.0.0\r\n```\r\n',
    'line 1 is a Markdown code fence',
  ],
  ['skillyard.yaml', '~~~\nextensions:\n  kit: ^1.0.0\n~~~\n', 'line 1 is a Markdown code fence'],
  ['skillyard.json', '```json\n{}\n```\n', 'line 1 is a Markdown code fence'],
  ['skillyard.json', '{\n\u00a0"extensions": {}\n}\n', 'line 2 has a no-break space'],
])('the error for a pasted %s reports the cause: %j', async (file, text, cause) => {
  const { project } = await createSandbox();
  project.write({ [file]: text });
  const { code, details } = await getCommandError(project, 'install');
  expect(code).toBe('bad-manifest');
  expect(details[0]).toContain(cause);
  expect(project.read(file)).toBe(text);
});
