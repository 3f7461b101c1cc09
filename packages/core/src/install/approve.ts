import { SkillyardError } from '../base/errors.ts';
import type { CapabilityChange, ExtensionChange } from '../model/api/changes.ts';
import type { ChangeOptions } from '../model/api/options.ts';
import { CAPABILITY_KINDS, describeCapabilities } from '../model/capabilities.ts';
import type { DescribedChange } from './report.ts';

/** Requests approval for the extensions that need it, and throws unless it is granted. */
export async function ensureApproval(
  { approve }: ChangeOptions,
  { report, getDiff }: DescribedChange,
): Promise<void> {
  const pendingExtensions = report.extensions.filter(({ needsApproval }) => needsApproval);
  if (pendingExtensions.length === 0) return;
  const lines = describeForApproval(pendingExtensions);
  const createDiff = async () =>
    (
      await Promise.all(
        pendingExtensions.map((extension) => getDiff(extension.name, extension, extension.package)),
      )
    ).join('');
  if (await approve?.(lines, createDiff)) return;
  throw new SkillyardError(
    'needs-approval',
    'This changes what skills can run, and was not approved. Nothing was changed.',
    {
      details: lines,
      hint: 'Run the command on a terminal to read the diff and answer, or accept it with --yes. For an update, skillyard update --dry-run --diff prints the diff.',
    },
  );
}

/** Returns one line for each capability kind of each skill, the most severe first. */
function describeForApproval(extensions: readonly ExtensionChange[]): string[] {
  const subjects = extensions.flatMap((extension): Array<[string, CapabilityChange]> => {
    const release = `${extension.name}@${extension.to}${extension.package ? ` in ${extension.package}` : ''}`;
    const skills = [...(extension.parts ?? []), ...extension.skills].map(
      (skill): [string, CapabilityChange] => [`${skill.name} (${release})`, skill],
    );
    return [[release, extension], ...skills];
  });
  return [
    ...CAPABILITY_KINDS.flatMap((kind) =>
      subjects.flatMap(([subject, { gained }]) =>
        describeCapabilities({ [kind]: gained?.[kind] }).map(
          (capability) => `${subject} gains ${capability}`,
        ),
      ),
    ),
    ...subjects.flatMap(([subject, { changedScripts }]) =>
      changedScripts ? `${subject} changes scripts: ${changedScripts.join(', ')}` : [],
    ),
  ];
}
