import { resolve } from 'node:path';
import type { FileTree } from '../../base/files/tree.ts';
import { formatLimitedList } from '../../base/format.ts';
import { readRecordedCopies } from '../../load/import/copies.ts';
import type { InstallRecord, SourceSkill } from '../../load/import/install-record.ts';
import { computeSkillsCliHash } from '../../load/import/skills-lock.ts';
import type { ImportItem } from '../../model/api/changes.ts';
import { listDifferingPaths, withSkippedFiles } from './compare.ts';
import type { FetchedSource } from './fetch-source.ts';

const MAX_DISPLAYED_FILES = 3;

/** The action for one skill. Only `import` and `update` change anything. */
export type ImportDecision = Pick<ImportItem, 'action' | 'reason'>;

/** Compares each copy that a tool made of `skill` with the source. */
export function decideImportAction(
  record: InstallRecord,
  skill: SourceSkill,
  { errors, spec }: FetchedSource,
  { root, update }: { root: string; update: boolean },
): ImportDecision {
  const createKeepDecision = (reason: string): ImportDecision => ({ action: 'keep', reason });
  const errorMessage = errors.get(skill.name);
  if (errorMessage) return { action: 'fail', reason: errorMessage };
  const copies = readRecordedCopies(
    record,
    skill.directory,
    spec.directoryPath ? resolve(root, spec.directoryPath, skill.directory) : undefined,
  );
  if (typeof copies === 'string') return createKeepDecision(copies);
  if (copies.length === 0) return { action: 'import', reason: 'there is no copy of it here' };

  const differingCopies = copies
    .map((copy) => ({ copy, paths: listDifferingPaths(copy, skill.files) }))
    .filter(({ paths }) => paths.length > 0);
  if (differingCopies.length === 0) return { action: 'import', reason: 'it matches its source' };
  // The recorded hash may cover the source's directory, including the files that were not copied.
  const isAsRecorded = (copy: FileTree) =>
    [copy, withSkippedFiles(copy, skill.files)]
      .map(computeSkillsCliHash)
      .includes(record.recordedHash ?? '');
  if (differingCopies.every(({ copy }) => isAsRecorded(copy))) {
    const reason = 'it is unedited, and its source has changed';
    return update
      ? { action: 'update', reason }
      : createKeepDecision(`${reason}; --update installs the new version`);
  }
  const paths = [...new Set(differingCopies.flatMap((differingCopy) => differingCopy.paths))];

  return createKeepDecision(
    `it differs from its source in ${formatLimitedList(paths, MAX_DISPLAYED_FILES)}`,
  );
}
