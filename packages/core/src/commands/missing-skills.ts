import { getOwnProperty } from '../base/collections.ts';
import { SkillyardError } from '../base/errors.ts';
import { quoteShellArgument } from '../base/format.ts';
import type { Change } from '../install/open.ts';
import { type SolvedRequest, type SolveOptions, solveRequest } from '../install/request.ts';
import type { Pins } from '../model/lockfile.ts';
import type { Manifest } from '../model/manifest-schema.ts';
import { hasComponents } from '../model/snapshot/layer.ts';
import { MissingSkillsError } from '../solve/select.ts';
import { formatSourceArgument } from '../sources/spec.ts';
import {
  getExtensionFields,
  normalizeSelection,
  withExtensionFields,
} from './extension-entries.ts';
import { getCurrentPins } from './named-extensions.ts';

/**
 * Calls `solveManifest`, and retries without the selected and pinned skills that a new version
 * lacks. Calls `onMissing` before each retry, which may throw.
 */
export async function retryWithoutMissingSkills<T>(
  getPins: () => Pins,
  desiredManifest: Manifest,
  solveManifest: (manifest: Manifest) => Promise<T>,
  onMissing: (message: string, source: string) => void | Promise<void>,
): Promise<T> {
  try {
    return await solveManifest(desiredManifest);
  } catch (error) {
    if (!(error instanceof MissingSkillsError)) throw error;
    const { extension, version, missing } = error;
    const fields = getExtensionFields(desiredManifest, extension);
    const selections = [fields.skills, getOwnProperty(getPins(), extension)?.only];
    if (!selections.every((skills) => missing.every((name) => skills?.includes(name)))) throw error;
    const source = fields.source ?? '';
    await onMissing(
      `${extension}@${version} no longer has "${missing.join('" and "')}", which the manifest selects.`,
      formatSourceArgument(extension, source),
    );
    const remainingSkills = (fields.skills ?? []).filter((name) => !missing.includes(name));
    const manifest = withExtensionFields(desiredManifest, extension, {
      skills: normalizeSelection(remainingSkills),
    });
    return retryWithoutMissingSkills(getPins, manifest, solveManifest, onMissing);
  }
}

/** Like `solveRequest`, but asks for confirmation if a new version lacks a selected skill. */
export async function solveConfirmingMissingSkills(
  change: Change,
  manifest: Manifest,
  options: SolveOptions,
): Promise<SolvedRequest> {
  const { dryRun, confirm } = change.options;
  // A frozen install calls `solveRequest` directly, and so does not modify vendored files.
  const retranslated =
    change.target.vendored && hasComponents(change.target)
      ? (await import('../install/vendor/outdated-translations.ts')).findOutdatedTranslations(
          change.target,
        )
      : undefined;
  const solveOptions = { ...options, retranslated };
  return retryWithoutMissingSkills(
    () => getCurrentPins(change.target),
    manifest,
    (desiredManifest) => solveRequest(change, desiredManifest, solveOptions),
    async (message, source) => {
      const lookupHint = `To look for a new name: skillyard info ${quoteShellArgument(source)}`;
      if (dryRun || (await confirm?.(`${message} Continue without the missing skills?`)))
        return change.note(
          `${message} The missing skills are removed from the selection. ${lookupHint}`,
        );
      throw new SkillyardError('not-confirmed', `${message} Nothing was changed.`, {
        hint: `To continue without the missing skills, run the command again with --yes. ${lookupHint}`,
      });
    },
  );
}
