import { parseComponentIdFromPath } from '../agents/components/component-files.ts';
import { createBackup } from '../apply/backups.ts';
import { type Context, hasDataDirectory } from '../base/context.ts';
import { createWarning, type Diagnostic } from '../base/diagnostic.ts';
import { SkillyardError } from '../base/errors.ts';
import { isUnder, joinPath } from '../base/files/paths.ts';
import { tryWrite } from '../base/staging.ts';
import { listKnownProjects } from '../load/projects.ts';
import { isUnmanaged, type SkillItem } from '../model/item.ts';
import { getLayerFlag, isGlobal } from '../model/layer.ts';
import type { Edits } from '../model/snapshot/edits.ts';
import type { LayerSnapshot } from '../model/snapshot/layer.ts';
import type { NameResolutions } from '../plan/names/resolve.ts';

/**
 * Warns about edits to installed files, which git ignores, and backs them up: `git clean` or the
 * removal of a worktree would delete them silently.
 */
export function saveAndDescribeEdits(
  context: Context,
  edits: readonly Edits[],
  { resolutions }: NameResolutions<SkillItem>,
  shouldBackUp = true,
): Diagnostic[] {
  return edits.flatMap((edit) => {
    let backupNote = '';
    if (shouldBackUp && hasDataDirectory(context)) {
      tryWrite(() => {
        backupNote = ` A copy of the edits is in ${createBackup(context, edit)}.`;
      });
    }
    const createEditWarning = (message: string, file = edit.files[0] ?? '') =>
      createWarning('edited-skill', message, joinPath(edit.directory, file));
    if (edit.skills.length === 0) {
      const keepHint = formatComponentEject(edit);
      return createEditWarning(
        `This installed file was edited, and git ignores it.${backupNote}${keepHint && ` Keep them with: ${keepHint}`}`,
      );
    }
    return edit.skills.map((name) => {
      const { winner, candidates = [] } = resolutions.get(name) ?? {};
      const editedSkill = candidates.find(({ installed }) => installed) ?? winner;
      const file = edit.files.find((path) =>
        isUnder(editedSkill?.installed?.directory ?? '', path),
      );
      const keepHint =
        winner && isUnmanaged(winner)
          ? `Agents get "${name}" from ${winner.origin}, so to keep them, make them there.`
          : `Keep them with: skillyard eject ${name}${editedSkill ? getLayerFlag(editedSkill.layer) : ''}`;
      return createEditWarning(
        `"${name}" was edited in ${edit.directory}, which git ignores.${backupNote} ${keepHint}`,
        file,
      );
    });
  });
}

/** The command that ejects the first subagent or command among `files`. Empty if there is none. */
function formatComponentEject({ files }: Edits): string {
  const [id] = files.flatMap((path) => parseComponentIdFromPath(path) ?? []);
  return id ? `skillyard eject ${id}` : '';
}

/**
 * Throws for edits in a project that another user may have installed, such as one from an archive.
 * Continuing would record files that differ from the lockfile as trusted.
 */
export function assertNoExternalEdits(
  context: Context,
  { layer, isVerified }: LayerSnapshot,
  edits: readonly Edits[],
  names: NameResolutions<SkillItem>,
): void {
  if (edits.length === 0 || isVerified || isGlobal(layer)) return;
  if (listKnownProjects(context).some(({ root }) => root === layer.root)) return;
  const message = 'These files came with the project, and differ from the lockfile:';
  assertNoEdits(message, edits, names, 'run skillyard install --force');
}

/** Throws `edited-skill` if `edits` is not empty, with a hint on how to keep or discard them. */
export function assertNoEdits(
  message: string,
  edits: readonly Edits[],
  { resolutions }: NameResolutions<SkillItem>,
  forceInstruction = 'add --force',
): void {
  if (edits.length === 0) return;
  const [skill = ''] = edits.flatMap(({ skills }) => skills);
  const winner = resolutions.get(skill)?.winner;
  let keepHint = 'Copy them elsewhere to keep them.';
  if (winner && isUnmanaged(winner)) keepHint = `To keep them, make them in ${winner.origin}.`;
  else if (skill) keepHint = `Keep a skill as an unmanaged copy with: skillyard eject ${skill}.`;
  const componentEject = edits.map(formatComponentEject).find(Boolean);
  if (!skill && componentEject) keepHint = `Keep it as an unmanaged copy with: ${componentEject}.`;
  throw new SkillyardError('edited-skill', message, {
    details: edits.flatMap(({ directory, files }) =>
      files.toSorted().map((path) => joinPath(directory, path)),
    ),
    hint: `${keepHint} Or ${forceInstruction} to replace them and keep a backup.`,
  });
}
