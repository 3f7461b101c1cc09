import { writeTarball } from '@skillyard/core/authoring';
import {
  computeDigest,
  createMemoryBlob,
  type FileTree,
  getParentPath,
  isRecord,
  SkillyardError,
  sortBy,
  tryCatch,
} from '@skillyard/core/base';
import {
  assertHasSkills,
  type Extension,
  PLUGIN_MANIFESTS,
  readExtension,
  readTreeJson,
} from '@skillyard/core/sources';
import { readPackage } from '../packages/contents.ts';

const MANIFESTS = ['package.json', 'marketplace.json', ...PLUGIN_MANIFESTS];
/** Matches the metadata files that describe the skills in or under their directory. */
const METADATA_FILE_PATTERN = new RegExp(
  `(?:^|/)(?:(?:readme|licen[cs]e|notice|copying)[^/]*|${MANIFESTS.map(RegExp.escape).join('|')})$`,
  'i',
);
/** With these fields, npm would run or fetch more than a skill needs when it installs the package. */
const OMITTED_MANIFEST_FIELDS = ['scripts', 'bin', 'private', 'workspaces', 'devDependencies'];

/**
 * Builds a package from a source that is not one, or that is renamed. It contains only what `add`
 * would install, so the rest of a repository or directory is not served.
 */
export function repackage(source: FileTree, name: string, isRepository: boolean) {
  const extension = readPackage(source, name, isRepository);
  assertHasSkills(extension, source, name);
  // `add --plugin` installs more from a marketplace than its skills.
  const plugins = (extension.contents.plugins ?? []).flatMap((plugin) => {
    const completePlugin = tryCatch(() => readExtension(source, { name, isRepository, plugin }));
    return completePlugin instanceof SkillyardError ? [] : completePlugin;
  });
  const tree = selectPackageFiles(source, [extension, ...plugins]);
  const manifest = readTreeJson(source, 'package.json');
  for (const field of OMITTED_MANIFEST_FIELDS) delete manifest[field];

  function withManifest(version: string): FileTree {
    const text = `${JSON.stringify({ ...manifest, name, version }, null, 2)}\n`;
    return new Map(tree).set('package.json', {
      ...createMemoryBlob(Buffer.from(text)),
      executable: false,
    });
  }

  const hasSameSkills = () =>
    formatSkillNames(readPackage(withManifest('0.0.0'), name)) === formatSkillNames(extension);
  if (!hasSameSkills()) {
    // A repository may store its skills at paths that a package must declare explicitly.
    const skills = extension.search.skills.map(({ directory }) => directory || '.');
    manifest.skillyard = { ...(isRecord(manifest.skillyard) && manifest.skillyard), skills };
    if (!hasSameSkills()) {
      throw new SkillyardError(
        'not-supported',
        `One package cannot provide the skills of ${name} as their source does.`,
        {
          hint: 'Two of its plugins may have a skill with the same name. Import the directory of each plugin separately.',
        },
      );
    }
  }
  const lines = sortBy(withManifest('0.0.0'), ([path]) => path).map(
    ([path, file]) => `${computeDigest(file.chunks())} ${file.executable} ${path}\n`,
  );
  return {
    content: computeDigest(lines),
    tarball: (version: string) => writeTarball(withManifest(version), 'package/'),
  };
}

function formatSkillNames({ contents }: Extension): string {
  return contents.skills.flatMap(({ name, isOptIn }) => (isOptIn ? [] : name)).join(' ');
}

function selectPackageFiles(source: FileTree, extensions: readonly Extension[]): FileTree {
  const requiredFiles = new Set(extensions.flatMap(({ files }) => [...files.values()]));
  const directories = new Set(['']);
  for (const [path, file] of source) {
    if (!requiredFiles.has(file)) continue;
    for (let directory = getParentPath(path); directory; directory = getParentPath(directory))
      directories.add(directory);
  }
  const isMetadataFile = (path: string) =>
    METADATA_FILE_PATTERN.test(path) && directories.has(path.replace(METADATA_FILE_PATTERN, ''));
  return new Map(
    [...source].filter(
      ([path, file]) => !file.violation && (requiredFiles.has(file) || isMetadataFile(path)),
    ),
  );
}
