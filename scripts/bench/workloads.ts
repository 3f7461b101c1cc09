import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { extractSync } from 'tar';
import { type Extension, type Files, makeExtensions } from './fixtures.ts';
import { createBenchDirectory } from './isolation.ts';
import { downloadTarball } from './peers.ts';

const REAL_PACKAGE = { name: 'ecc-universal', version: '2.0.0' };

export interface Workload {
  label: string;
  createExtensions(): Extension[];
}

function readFiles(root: string): Files {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(root, path), readFileSync(path)]));
}

function readRealPackage(file: string): Extension {
  const cwd = createBenchDirectory();
  extractSync({ file, cwd });
  const root = join(cwd, 'package/skills');
  const skills: Extension['skills'] = {};
  for (const directory of readdirSync(root)) {
    const files = readFiles(join(root, directory));
    const name = /^name: *"?([\w-]+)/m.exec(String(files['SKILL.md']))?.[1];
    if (name) skills[name] = files;
  }
  return { ...REAL_PACKAGE, skills, tarball: readFileSync(file) };
}

/**
 * `20x10` is 20 extensions of 10 skills. `real` is a large public package, which is downloaded
 * immediately.
 */
export function createWorkload(size: string): Workload {
  if (size === 'real') {
    const file = downloadTarball(REAL_PACKAGE.name, REAL_PACKAGE.version);
    return {
      label: `${REAL_PACKAGE.name} ${REAL_PACKAGE.version}`,
      createExtensions: () => [readRealPackage(file)],
    };
  }
  const [extensionCount, skillCount] = size.split('x').map(Number);
  if (!extensionCount || !skillCount)
    throw new Error(`"${size}" is not a size such as 20x10, or "real".`);
  return {
    label: `${extensionCount} x ${skillCount}`,
    createExtensions: () => makeExtensions(extensionCount, skillCount),
  };
}
