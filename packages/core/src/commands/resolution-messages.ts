import { SkillyardError } from '../base/errors.ts';
import type { Item } from '../model/item.ts';
import type { NameResolution } from '../plan/names/resolve.ts';

/** Describes a name that precedence does not decide. */
export function describeManifestRule(
  { rule, conflicting }: NameResolution<Item>,
  winnerOrigin: string | undefined,
) {
  if (rule === 'tie')
    return `The conflict is unresolved, so the first of ${conflicting.map(({ origin }) => origin).join(', ')} is used.`;
  return (
    rule === 'choice' &&
    `An entry in "resolutions" of the manifest assigns the name to ${winnerOrigin}.`
  );
}

/** Throws if there are `items` that would have the name `id`, had the manifest not excluded or renamed them. */
export function assertNotExcludedOrRenamed(
  id: string,
  items: readonly Item[],
  excluded: readonly Item[],
): void {
  if (items.length === 0) return;
  const [code, noun] =
    items[0]?.kind === 'skill' ? ['unknown-skill', 'skill'] : ['unknown-part', 'component'];
  throw new SkillyardError(
    code,
    `No ${noun} is called "${id}", because of a resolution in the manifest.`,
    {
      details: items.map(
        (item) =>
          `${item.origin}: ${excluded.includes(item) ? 'excluded' : `renamed to ${item.name}`}`,
      ),
      hint: `Remove that resolution with: skillyard resolve ${id} --forget`,
    },
  );
}
