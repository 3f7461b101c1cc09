import { getOwnProperty } from '../base/collections.ts';
import { computeContentHash, listFileRecords } from '../base/files/listing.ts';
import type { FileTree } from '../base/files/tree.ts';
import type { ExtensionChange } from '../model/api/changes.ts';
import { readBaseline } from './baseline.ts';
import type { OpenLayer } from './open.ts';
import type { SolvedRequest } from './request.ts';
import { groupUsedFiles } from './used-files.ts';

/** Whether an extension's pin changes while the files that agents get stay identical. */
export async function isNoOpUpdate(
  target: OpenLayer,
  { extensions, solved }: SolvedRequest,
  { name, from, skills, parts }: ExtensionChange,
): Promise<boolean> {
  const pin = getOwnProperty(solved.pins.before, name);
  const nextRelease = extensions.find(({ extension }) => extension.name === name);
  if (!pin || !nextRelease || pin.version !== from || skills.length > 0 || parts) return false;
  if (pin.layout !== nextRelease.extension.layout) return false;
  if (pin.content === nextRelease.extension.content) return true;
  const baseline = await readBaseline(target, name, pin);
  // An installed copy does not record which files its skills share.
  if (!baseline || baseline.renamed) return false;
  const { files, contents } = await nextRelease.openBundle();
  const hashExternalFiles = ({ externalFiles }: { externalFiles: FileTree }) =>
    computeContentHash(listFileRecords(externalFiles));
  return (
    hashExternalFiles(
      groupUsedFiles(await baseline.files(), baseline.contents.skills, {
        ...nextRelease.extension,
        only: pin.only,
      }),
    ) === hashExternalFiles(groupUsedFiles(files, contents.skills, nextRelease.extension))
  );
}
