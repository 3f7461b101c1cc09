import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createSync } from 'tar';
import { createBenchDirectory } from './isolation.ts';

/** Contents by relative path. */
export type Files = Record<string, string | Buffer>;

export interface Extension {
  name: string;
  version: string;
  /** The files of each skill, by the skill's name. */
  skills: Record<string, Files>;
  tarball: Buffer;
}

const WORDS =
  `the a of to and in with before after each every when then only never first file directory
  branch commit test build schema query index column request response header token cache queue worker
  service container image volume release version change review error warning log metric trace alert
  read write check run open list merge deploy rename remove compare measure explain report retry
  small large empty stale slow safe local remote public private current previous failing`.split(
    /\s+/,
  );

/** Generates about `byteCount` bytes of sentences, deterministically from `seed`. */
export function generateText(seed: string, byteCount: number): string {
  const outputLength = Math.ceil(byteCount / 6.2);
  const hashBytes = createHash('shake128', { outputLength }).update(seed).digest();
  const words = [...hashBytes].map(
    (byte, index) => WORDS[byte % WORDS.length] + (index % 12 < 11 ? ' ' : '.\n'),
  );
  return words.join('').trim();
}

/** A SKILL.md of about 4 KB. Every third skill has four more files. */
export function makeSkill(name: string, index: number, variant = ''): Files {
  const description = `${generateText(name, 120).replaceAll('\n', ' ')} for ${name}`;
  const header = `---\nname: ${name}\ndescription: ${description}\n---\n`;
  const files = {
    'SKILL.md': `${header}\n# ${name}\n\n${generateText(`${name}@${variant}`, 3900)}\n`,
  };
  if (index % 3 !== 0) return files;
  return {
    ...files,
    'scripts/run.sh': `#!/bin/sh\necho ${name}\n`,
    'references/guide.md': generateText(`${name} guide`, 4000),
    'references/api.md': generateText(`${name} api`, 4000),
    'assets/template.txt': generateText(`${name} template`, 1000),
  };
}

export function writeFiles(root: string, files: Files): void {
  for (const [path, data] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), data);
  }
}

/** Writes each skill into a directory named after it. */
export function writeSkills(root: string, skills: Extension['skills']): void {
  for (const [name, files] of Object.entries(skills)) writeFiles(join(root, name), files);
}

/** Creates an npm package with `skillCount` skills, whose text depends on `version`. */
export function makeExtension(
  name: string,
  skillCount: number,
  version = '1.0.0',
  extraFiles: Files = {},
): Extension {
  const skills: Extension['skills'] = {};
  for (let index = 0; index < skillCount; index++) {
    const skill = `${name}-skill-${String(index).padStart(3, '0')}`;
    skills[skill] = makeSkill(skill, index, version);
  }
  const cwd = createBenchDirectory();
  writeFiles(cwd, { 'package/package.json': JSON.stringify({ name, version }) });
  writeSkills(join(cwd, 'package/skills'), skills);
  writeFiles(join(cwd, 'package'), extraFiles);
  const file = join(cwd, 'package.tgz');
  createSync({ cwd, file, gzip: true, portable: true, noMtime: true }, ['package']);
  return { name, version, skills, tarball: readFileSync(file) };
}

export function makeExtensions(count: number, skillCount: number, version?: string): Extension[] {
  return Array.from({ length: count }, (_, index) =>
    makeExtension(`kit-${String(index).padStart(3, '0')}`, skillCount, version),
  );
}
