import { getOwnProperty } from '../../base/collections.ts';
import { KIND_HANDLERS } from '../../kinds/table.ts';
import type { ComponentKind } from '../../model/kind.ts';
import type { Manifest } from '../../model/manifest-schema.ts';
import { getEntryFields } from '../../model/manifest-schema.ts';

/**
 * Returns why a manifest blocks the components of `kind` in `extension`, if it does. Only the
 * extension's entry can allow them, so a transitive dependency inherits no consent.
 */
export function getBlockedReason(
  { extensions, policy }: Manifest,
  extension: string,
  kind: ComponentKind,
): 'forbidden' | 'not-allowed' | undefined {
  const { keyword, needsConsent } = KIND_HANDLERS[kind];
  if (policy?.forbiddenKinds?.includes(keyword)) return 'forbidden';
  const isAllowed =
    !needsConsent ||
    getEntryFields(getOwnProperty(extensions, extension)).allow?.some(
      (consentType) => consentType === keyword,
    );
  return isAllowed ? undefined : 'not-allowed';
}
