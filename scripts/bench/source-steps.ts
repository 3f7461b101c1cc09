// The commands that work on a large source, for the `commands` suite.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  type Extension,
  type Files,
  generateText,
  makeExtension,
  writeFiles,
  writeSkills,
} from './fixtures.ts';
import { commitAll, createBenchProject } from './isolation.ts';
import {
  type BenchmarkStep,
  createExistsCheck,
  createHasSkillCheck,
  createListCheck,
  createSymlinkCheck,
  negateCheck,
  SKILL_NAME,
} from './project-steps.ts';

/** The steps of a round, and the setup of its working directory. */
export interface SourceScenario {
  steps: BenchmarkStep[];
  prepare(directory: string): void;
}

/** Creates a plugin with one skill, and a total of `count` subagents and commands. */
export function createPlugin(count: number): Extension {
  const files: Files = { '.claude-plugin/plugin.json': '{"name":"parts"}' };
  for (let index = 0; index < count; index++) {
    const name = `part-${index}`;
    files[`${index % 2 ? 'commands' : 'agents'}/${name}.md`] =
      `---\nname: ${name}\ndescription: Use for ${name}.\n---\n${generateText(name, 2000)}\n`;
  }
  return makeExtension('parts', 1, '1.0.0', files);
}

function writePackage(directory: string, { name, skills }: Extension, version: string): void {
  writeFiles(directory, { 'package.json': JSON.stringify({ name, version }) });
  writeSkills(join(directory, 'skills'), skills);
}

export function createAddScenario(extension: Extension): SourceScenario {
  const skill = `${extension.name}-skill-000`;
  const hasComponent = createExistsCheck('.claude/agents/part-0.md');
  return {
    prepare() {},
    steps: [
      [`info ${extension.name} --json`, createListCheck([extension])],
      [`show ${skill} --from ${extension.name}`, (stdout) => stdout.includes(`# ${skill}`)],
      [`add ${extension.name} --yes`, createHasSkillCheck(skill)],
      [`remove ${extension.name}`, negateCheck(createHasSkillCheck(skill))],
      ['add parts --yes', hasComponent],
      ['remove parts', negateCheck(hasComponent)],
    ],
  };
}

export function createPackScenario(extension: Extension): SourceScenario {
  return {
    prepare: (directory) => writePackage(directory, extension, extension.version),
    steps: [
      [
        'lint --json',
        (stdout) => JSON.parse(stdout).skills === Object.keys(extension.skills).length,
      ],
      ['pack', createExistsCheck(`${extension.name}-${extension.version}.tgz`)],
    ],
  };
}

/** Each round publishes a new version of every extension. */
export function createPublishScenario(extensions: Extension[]): SourceScenario {
  let round = 0;
  return {
    prepare(directory) {
      round++;
      writeFiles(directory, { 'package.json': '{"private":true,"workspaces":["packages/*"]}' });
      for (const extension of extensions)
        writePackage(join(directory, 'packages', extension.name), extension, `1.0.${round}`);
    },
    steps: [
      ['publish -r --json', (stdout) => JSON.parse(stdout).published.length === extensions.length],
    ],
  };
}

/** The skills are copies from one repository, as the `skills` CLI installs them. */
export function createImportScenario(extensions: Extension[]): SourceScenario {
  const skills = Object.assign({}, ...extensions.map((extension) => extension.skills));
  const upstream = createBenchProject();
  writeSkills(join(upstream, 'skills'), skills);
  commitAll(upstream);
  const source = { source: pathToFileURL(upstream).href, sourceType: 'git' };
  const records = Object.keys(skills).map((name) => [
    name,
    { ...source, skillPath: `skills/${name}/SKILL.md` },
  ]);
  return {
    prepare(directory) {
      writeSkills(join(directory, '.agents/skills'), skills);
      const lock = { version: 1, skills: Object.fromEntries(records) };
      writeFiles(directory, { 'skills-lock.json': JSON.stringify(lock) });
    },
    steps: [['import --yes', createSymlinkCheck(SKILL_NAME)]],
  };
}
