import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { buildSkillFiles } from './support/archive.ts';
import {
  cliPath,
  createSandbox,
  repositoryRoot,
  runProgram,
  writeFiles,
} from './support/sandbox.ts';

const pages = Object.fromEntries(
  ['README.md', ...readdirSync(join(repositoryRoot, 'docs')).map((name) => `docs/${name}`)]
    .filter((path) => path.endsWith('.md'))
    .map((path) => [path, readFileSync(join(repositoryRoot, path), 'utf8')]),
);
const extractShellScript = (text) =>
  [...text.matchAll(/^```sh\n(.*?)^```/gms)].map(([, lines]) => lines).join('');
const guides = Object.keys(pages).filter(
  (path) => path !== 'README.md' && extractShellScript(pages[path]),
);

test.each(guides)('the commands of %s succeed in order in an empty project', async (path) => {
  const { base, project, registry } = await createSandbox();
  registry.publish(
    '@acme/kit',
    '1.2.0',
    buildSkillFiles({ deploy: 'Ship.', 'code-review': 'Ours.' }),
  );
  registry.publish('@acme/notes', '1.0.0', buildSkillFiles({ notes: 'Write.' }));
  registry.publish('@other/kit', '1.0.0', buildSkillFiles({ 'code-review': 'Theirs.' }));
  const programs = {
    skillyard: cliPath,
    'skillyard-registry': join(repositoryRoot, 'registry/dist/skillyard-registry.cjs'),
  };
  for (const [name, file] of Object.entries(programs)) {
    writeFiles(base, {
      [`bin/${name}`]: {
        data: `#!/bin/sh\nexec "${process.execPath}" "${file}" "$@"\n`,
        mode: 0o755,
      },
    });
  }
  const env = { ...project.env, PATH: `${base}/bin:${project.env.PATH}` };
  const { code, stderr } = await runProgram(
    'bash',
    ['-exo', 'pipefail', '-c', extractShellScript(pages[path])],
    { cwd: project.root, env },
  );
  expect(code, stderr).toBe(0);
});

test('every link between pages resolves to a file and a heading', () => {
  const listAnchors = (text) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  for (const [path, text] of Object.entries(pages)) {
    for (const [, file, anchor] of text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = file ? readFileSync(join(repositoryRoot, dirname(path), file), 'utf8') : text;
      if (anchor) expect(listAnchors(target), `${path} → ${file}`).toContain(anchor);
    }
  }
});

test('the reference documents every command and flag', async () => {
  const { project } = await createSandbox();
  const names = [
    ...(await project.ok('--help')).stdout.matchAll(/^ {2}([a-z-]+) \[options\]/gm),
  ].map(([, name]) => name);
  expect(names).toContain('add');
  const commonFlags = [
    '--help',
    ...pages['docs/commands.md'].match(/(?<=^\| (?:`-\w`, )?`)--[\w-]+/gm),
  ];
  for (const name of names) {
    const row = pages['docs/commands.md']
      .split('\n')
      .find((line) => new RegExp(`^\\| \`${name}\\b`).test(line));
    const flags = (await project.ok(name, '--help')).stdout.match(/(?<=^ {2}(?:-\w, )?)--[\w-]+/gm);
    for (const flag of flags.filter((candidateFlag) => !commonFlags.includes(candidateFlag)))
      expect(row, name).toContain(flag);
    expect(row, name).toBeDefined();
  }
});

test('the reference documents every error code', () => {
  const sources = readdirSync(join(repositoryRoot, 'packages')).flatMap((name) => {
    const directory = join(repositoryRoot, 'packages', name, 'src');
    const files = readdirSync(dirname(directory)).includes('src')
      ? readdirSync(directory, { recursive: true })
      : [];
    return files
      .filter((file) => /(?<!\.test)\.ts$/.test(file))
      .map((file) => readFileSync(join(directory, file), 'utf8'));
  });
  const codes = sources.flatMap(
    (text) => text.match(/(?<=(?:SkillyardError|fail)\(\s*')[a-z-]+/g) ?? [],
  );
  expect(codes).toContain('edited-skill');
  expect(
    [...new Set(codes)].filter((code) => !pages['docs/errors.md'].includes(`\`${code}\``)),
  ).toEqual([]);
});
