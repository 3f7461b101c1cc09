// Rules about secrets and personal state, which must be neither visible to git nor packed.
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createTempDirectory, repositoryRoot } from '../../support/sandbox.ts';
import { isInStore, isSettingsFile, stripLayer } from './layout.ts';
import { formatFileKey } from './ownership.ts';
import { readFiles } from './snapshot.ts';
import { findTokens, isSecret } from './tokens.ts';

const listPackedPaths = createRequire(join(repositoryRoot, 'packages/core/'))('npm-packlist');

const listSecrets = (fixture, content) =>
  findTokens(content).filter((token) => isSecret(token) && !fixture.tokens.get(token).isExposed);

/**
 * Stops tracing each secret that the user exposed, as by switching to a branch without its ignore
 * pattern or by `cp -rL`. Call it only after the user's own actions.
 */
export function releaseExposedSecrets(fixture, snapshots) {
  for (const { ownership, files, visiblePaths, root } of snapshots) {
    for (const path of ownership.userPaths) {
      for (const token of listSecrets(fixture, files.get(path))) {
        const metadata = fixture.tokens.get(token);
        const isCopiedByUser = root.resolvedLinks.size > 0 && !metadata.paths.has(path);
        if (visiblePaths?.has(path) || isCopiedByUser) metadata.isExposed = true;
      }
    }
  }
}

/** `files` has `[path, content]` pairs, and `exposure` completes the name of the rule. */
function findLeaks(fixture, files, exposure) {
  return files.flatMap(([path, content = '']) => {
    const isPersonal = isInStore(path) || stripLayer(path).startsWith('skillyard.local.');
    // The source URLs are user input, and the user may have copied an installed file with `cp -rL`.
    const hasAbsolutePath =
      content.replaceAll(`file://${fixture.base}`, '').includes(fixture.base) &&
      (isSettingsFile(path) || fixture.generatedFiles.has(formatFileKey(path, content)));
    return [
      ...listSecrets(fixture, content).map((token) => ['a secret', `${token}, in ${path}`]),
      ...(isPersonal ? [['personal state', path]] : []),
      ...(hasAbsolutePath ? [['an absolute path', path]] : []),
    ].map(([subject, detail]) => ({ rule: `${subject} ${exposure}`, detail }));
  });
}

export function findVisibleSecrets(fixture, { files, visiblePaths }) {
  const visibleFiles = [...visiblePaths].map((path) => [path, files.get(path)]);
  return findLeaks(fixture, visibleFiles, 'is visible to git');
}

/** npm reads no `.git/info/exclude`, so it packs such a secret's original without Skillyard too. */
export async function findSecretsPackedByNpm(fixture, { files, root }) {
  const paths = await listPackedPaths({
    path: fixture.getPath('.', root),
    package: JSON.parse(files.get('package.json')),
    isProjectRoot: true,
    edgesOut: new Map(),
  });
  const isPackedOriginal = (path) =>
    listSecrets(fixture, files.get(path)).some((token) => {
      const { isIgnoredByNpm, paths: originalPaths } = fixture.tokens.get(token);
      return !isIgnoredByNpm && originalPaths.has(path);
    });
  const packedFiles = paths
    .filter((path) => !isPackedOriginal(path))
    .map((path) => [path, files.get(path)]);
  return findLeaks(fixture, packedFiles, 'is packed by npm');
}

export function findSecretsInTarball(fixture, tarballPath) {
  const directory = createTempDirectory();
  execFileSync('tar', ['-xzf', tarballPath, '-C', directory, '--strip-components=1']);
  return findLeaks(fixture, [...readFiles(directory)], 'is packed by skillyard pack');
}

/** A diagnostic must not advise `git add --force` for a file that has a secret. */
export function findAdviceToAddSecrets(fixture, { files }, { diagnostics = [] }) {
  const secretPaths = [...files.keys()].filter(
    (path) => listSecrets(fixture, files.get(path)).length > 0,
  );
  return diagnostics
    .map((diagnostic) => JSON.stringify(diagnostic))
    .filter((text) => text.includes('git add --force'))
    .filter((text) => secretPaths.some((path) => text.includes(stripLayer(path))))
    .map((detail) => ({ rule: 'check advises committing a secret', detail }));
}
