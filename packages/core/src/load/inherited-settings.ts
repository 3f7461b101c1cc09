import { AGENTS } from '../agents/table.ts';
import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import { toPortablePath } from '../base/files/paths.ts';
import { createProjectLayer, type Layer } from '../model/layer.ts';
import {
  findManifestLine,
  type ManifestFile,
  parseHostAgents,
  parseManifest,
} from '../model/manifest.ts';
import type { Manifest } from '../model/manifest-schema.ts';

import { findPolicyRelaxations, mergePolicies, rebasePolicy } from '../model/policy/nested.ts';
import { assertDeclaredAgents } from './declared-agents.ts';

import { hasManifest, readManifestFile } from './manifest-file.ts';
import { listAncestorLayers } from './nesting.ts';

/**
 * These agents read no ancestor directory, so in a package they get a directory with the inherited
 * skills.
 */
const NON_INHERITING_AGENT_IDS = AGENTS.filter(
  ({ subdirectoryDiscovery }) => subdirectoryDiscovery?.reads === 'start',
).map(({ id }) => id);

/** The manifests that this run has already read, including inherited settings, by directory. */
export type ManifestCache = ReadonlyMap<string, Manifest>;

/**
 * Parses a layer's manifest, and merges in the host's agents and its ancestors' policy and agents. A
 * change writes only the keys that it modifies, so inherited settings are not written to the file.
 */
export function parseNestedManifest(
  context: Context,
  layer: Layer,
  file: ManifestFile,
  {
    manifestCache,
    ancestorLayers = listAncestorLayers(context, layer),
  }: { manifestCache?: ManifestCache; ancestorLayers?: Layer[] } = {},
): Manifest {
  const manifest = parseManifest(file);
  const root = ancestorLayers
    .map((ancestor) => ancestor.root)
    .find((ancestorRoot) => manifestCache?.has(ancestorRoot) || hasManifest(ancestorRoot));
  const parentManifest =
    root === undefined
      ? {}
      : (manifestCache?.get(root) ??
        parseNestedManifest(context, createProjectLayer(root), readManifestFile(root)));
  const agents = [
    ...(ancestorLayers.length > 0 ? NON_INHERITING_AGENT_IDS : []),
    ...(parentManifest.agents ?? parseHostAgents(context.hostAgents) ?? []),
    ...(manifest.agents ?? []),
  ];
  if (agents.length > 0) manifest.agents = agents;
  assertDeclaredAgents(context, layer, manifest, file.path);
  if (root === undefined || !parentManifest.policy) return manifest;

  const inheritedPolicy = rebasePolicy(parentManifest.policy, toPortablePath(root, layer.root));
  const relaxations = findPolicyRelaxations(inheritedPolicy, manifest.policy ?? {});
  if (relaxations.length === 0)
    return { ...manifest, policy: mergePolicies(inheritedPolicy, manifest.policy ?? {}) };
  throw new SkillyardError(
    'policy-loosened',
    `${file.path} loosens the policy that it inherits from ${root}.`,
    {
      details: relaxations.map(
        ({ key, message }) =>
          `line ${findManifestLine(file, ['policy', key])}: policy.${key} ${message}.`,
      ),
      hint: 'A nested manifest can only tighten the policy. Remove the listed settings, or change the policy in the parent manifest.',
    },
  );
}
