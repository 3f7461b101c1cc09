import { join } from 'node:path';
import { readFileTree } from '../faults/harness.ts';
import { getFingerprint, getStatFingerprint } from '../support/fixture.ts';

/** Matches the files of the sandbox, git and npm, which are not Skillyard formats. */
const EXTERNAL_PATH_PATTERN = /^home\/\.(?:gitconfig|npm\/)|\/\.npmrc$|\/\.git\/(?!info\/exclude)/;

function toFixtureEntry(treeEntry) {
  if (treeEntry.startsWith('-> ')) return { link: treeEntry.slice(3) };
  const text = Buffer.from(treeEntry, 'latin1').toString();
  return text.startsWith('*#!') ? { data: text.slice(1), mode: 0o755 } : text;
}

/** Returns a sandbox's files as a fixture, with the placeholders that `createSandboxFromFixture` fills in. */
export function captureFixture({ base, project, registry }) {
  const tree = Object.entries(readFileTree(base)).filter(
    ([path]) => !EXTERNAL_PATH_PATTERN.test(path),
  );
  const files = Object.fromEntries(
    tree.filter(([, entry]) => entry !== '/').map(([path, entry]) => [path, toFixtureEntry(entry)]),
  );
  // The comments of git's own template differ between its versions.
  const excludePath = 'project/.git/info/exclude';
  files[excludePath] = /^# begin skillyard.*^# end skillyard[^\n]*\n/ms.exec(
    files[excludePath],
  )?.[0];
  for (const journal of Object.keys(files).filter((path) => path.endsWith('/journal.json'))) {
    for (const [path] of tree) {
      const fingerprint = `"${getStatFingerprint(join(base, path))}"`;
      files[journal] = files[journal].replaceAll(fingerprint, `"<stamp ${path}>"`);
    }
  }
  const text = JSON.stringify(files)
    .replaceAll(encodeURIComponent(base), '<encoded base>')
    .replaceAll(base, '<base>')
    .replaceAll(encodeURIComponent(registry.host), '<encoded registry>')
    .replaceAll(registry.host, '<registry>')
    .replaceAll(getFingerprint(project.root), '<project fingerprint>')
    .replace(/\d+-\d+-[a-z0-9]*pid\d+(?=-)/gi, '<process>');
  return JSON.parse(text);
}
