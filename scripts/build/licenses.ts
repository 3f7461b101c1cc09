import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RolldownOutput } from 'rolldown';

/** Writes the third-party licences of `bundles` to THIRD-PARTY-LICENSES.txt in `directory`. */
export function writeLicenses(directory: string, bundles: readonly RolldownOutput[]): void {
  writeFileSync(join(directory, 'THIRD-PARTY-LICENSES.txt'), `${formatLicenses(bundles)}\n`);
}

/** Formats the name, version and licence text of every package in `bundles`. */
export function formatLicenses(bundles: readonly RolldownOutput[]): string {
  const chunks = bundles.flatMap(({ output }) => output.filter((file) => file.type === 'chunk'));
  const packages = chunks
    .flatMap(({ moduleIds }) => moduleIds.filter((id) => !id.startsWith('\0')))
    .flatMap((id) => /^.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/.exec(id)?.[0] ?? []);
  const notices = [...new Set(packages)].map((root) => {
    const readPackageFile = (name: string) => readFileSync(join(root, name), 'utf8');
    const { name, version, license } = JSON.parse(readPackageFile('package.json'));
    const licenseFiles = readdirSync(root).filter((file) => /^licen[cs]e/i.test(file));
    return [`${name}@${version} (${license})`, ...licenseFiles.map(readPackageFile)]
      .join('\n\n')
      .trim();
  });
  return notices.sort().join('\n\n-----\n\n');
}
