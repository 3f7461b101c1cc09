import { DECLARATION_KINDS } from '../../model/capabilities.ts';
import { GOVERNING_KINDS, type SkillConsent } from '../../model/consent.ts';
import type { Manifest } from '../../model/manifest-schema.ts';
import type { LayerContents } from '../../model/snapshot/layer.ts';
import { getLocalLayer } from '../../model/snapshot/layer.ts';
import type { PinnedExtension } from '../../model/state.ts';
import { getBlockedReason } from '../components/consent.ts';

type Manifests = Pick<LayerContents, 'layer' | 'manifest' | 'local'>;

/** Returns the manifest that declares the extension, with the project's policy applied. */
export function getGoverningManifest(
  manifests: Manifests,
  { isLocal }: Pick<PinnedExtension, 'isLocal'>,
): Manifest {
  return ((isLocal && getLocalLayer(manifests)) || manifests).manifest;
}

/** Undefined if no skill of `extension` declares a hook or a server. */
export function getSkillConsent(
  manifests: Manifests,
  extension: Pick<PinnedExtension, 'name' | 'isLocal' | 'skills'>,
): SkillConsent | undefined {
  const manifest = getGoverningManifest(manifests, extension);
  const entries = DECLARATION_KINDS.filter((kind) =>
    extension.skills.some(({ capabilities }) => capabilities?.[kind]),
  ).map((kind) => [kind, !getBlockedReason(manifest, extension.name, GOVERNING_KINDS[kind])]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
