import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Extension } from './fixtures.ts';
import { AGENT_DIRECTORIES } from './installers.ts';

/** Tools may rename a skill's directory and rewrite its header, so the body identifies the skill. */
export function extractSkillBody(skillFile: string | Buffer = ''): string {
  const text = String(skillFile);
  return maskPaths(text.slice(text.indexOf('\n---') + 1));
}

/** Skillyard rewrites Markdown paths that point outside a skill; its test suite verifies those. */
export function maskPaths(text: string): string {
  return text.replace(/\S+/g, (word) => (word.includes('/') ? '/' : word));
}

/** Throws unless both agent directories contain every file of every skill, with the published bytes. */
export function assertSkillsInstalled(project: string, extensions: readonly Extension[]): void {
  for (const agentDirectory of AGENT_DIRECTORIES) {
    const root = join(project, agentDirectory);
    const byBody = new Map<string, string>();
    for (const entry of readdirSync(root)) {
      const path = join(root, entry, 'SKILL.md');
      if (existsSync(path)) byBody.set(extractSkillBody(readFileSync(path)), join(root, entry));
    }
    for (const [name, files] of extensions.flatMap(({ skills }) => Object.entries(skills))) {
      const { 'SKILL.md': skillFile, ...otherFiles } = files;
      const directory = byBody.get(extractSkillBody(skillFile));
      assert.ok(directory, `${name} is missing from ${agentDirectory}`);
      for (const [path, data] of Object.entries(otherFiles)) {
        const installedBytes: Buffer = readFileSync(join(directory, path));
        const publishedBytes = Buffer.from(data);
        const isSame =
          installedBytes.equals(publishedBytes) ||
          (path.endsWith('.md') &&
            maskPaths(`${installedBytes}`) === maskPaths(`${publishedBytes}`));
        assert.ok(isSame, `${name}/${path} differs from what was published`);
      }
    }
  }
}

/** Throws unless `output` contains every skill name. */
export function assertSkillsListed(
  output: string,
  extensions: readonly Extension[],
  tool = 'Skillyard',
): void {
  for (const name of extensions.flatMap(({ skills }) => Object.keys(skills))) {
    assert.ok(output.includes(name), `${name} is missing from the list of ${tool}`);
  }
}
