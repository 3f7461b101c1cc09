import { join } from 'node:path';
import { isJsonEqual } from '../../base/collections.ts';
import type { Context } from '../../base/context.ts';
import { SkillyardError } from '../../base/errors.ts';
import { toPortablePath } from '../../base/files/paths.ts';
import { sumTokens } from '../../kinds/skill/tokens.ts';
import type { Checkout } from '../../load/checkout.ts';
import { parseNestedManifest } from '../../load/inherited-settings.ts';
import { readManifestFile } from '../../load/manifest-file.ts';
import { readLockfile } from '../../load/records.ts';
import type { AgentEntry, DiffReport } from '../../model/api/diff.ts';
import type { DiffOptions } from '../../model/api/options.ts';
import type { Layer } from '../../model/layer.ts';
import { parseLockfile } from '../../model/lockfile.ts';
import { parseManifest } from '../../model/manifest.ts';
import type { Manifest } from '../../model/manifest-schema.ts';
import { findChangedLocalSources } from '../../solve/local-sources.ts';
import { assertLockfileMatches } from '../../solve/lockfile-violations.ts';
import { withReadOnlySession } from '../../sources/session.ts';
import { compareEntries } from './changes.ts';
import {
  collectDiffEntries,
  createCopyEntry,
  type DiffEntry,
  listEditedCopies,
} from './entries.ts';
import { describePinChanges } from './pin-changes.ts';
import { createReleaseReader } from './releases.ts';
import { type DiffSide, loadSide } from './side.ts';

/** The repository at `ref`, and as it would be if the work tree were committed. */
export interface Checkouts {
  gitRoot: string;
  ref: string;
  base: Checkout;
  workTree: Checkout;
}

/** Compares the items that one directory, with its manifest if it has one, provides to agents. */
export function diffDirectory(
  context: Context,
  layer: Layer,
  checkouts: Checkouts,
  options: DiffOptions,
): Promise<Omit<DiffReport, 'ref' | 'commit' | 'changed'>> {
  const manifest = parseNestedManifest(context, layer, readManifestFile(layer.root));
  const pins = parseLockfile(readLockfile(layer.root));
  assertLockfileMatches(manifest, pins);
  const warnings = new Set<string>();
  const warn = (message: string) => void warnings.add(message);
  function loadCheckoutSide(checkout: Checkout, prefix: string): DiffSide {
    try {
      return loadSide(context, checkout, toPortablePath(checkouts.gitRoot, layer.root));
    } catch (error) {
      if (!(error instanceof SkillyardError)) throw error;
      const message = error.message.replace(join(checkout.root, '/'), prefix);
      throw new SkillyardError(error.code, message, error);
    }
  }

  return withReadOnlySession(context, { layer, manifest }, options, async (session) => {
    const [baseSide, workTreeSide] = [
      loadCheckoutSide(checkouts.base, `${checkouts.ref}:`),
      loadCheckoutSide(checkouts.workTree, ''),
    ];
    const readReleases = createReleaseReader(session, warn);
    const after = collectDiffEntries(context, workTreeSide, await readReleases(workTreeSide));
    const before = collectDiffEntries(context, baseSide, await readReleases(baseSide));
    for (const path of new Set([baseSide, workTreeSide].flatMap(listEditedCopies))) {
      for (const [side, entries] of [
        [baseSide, before],
        [workTreeSide, after],
      ] as const) {
        const entry = createCopyEntry(side, path);
        if (entry) entries.set(`~copy ${path}`, entry);
      }
    }
    // A missing source has already produced a warning.
    for (const name of await findChangedLocalSources(workTreeSide.pins, session).catch(() => []))
      warn(
        `${name} has changed since it was pinned. Run skillyard install to include the change in the diff.`,
      );
    if (Object.keys(pins).length > 0 && workTreeSide.snapshot.files.lockfile.text === undefined)
      warn('Git ignores the lockfile, so extensions are not compared.');

    const [from = [], to = []] = [baseSide, workTreeSide].map(({ snapshot }) =>
      parseManifest(snapshot.files.manifest).agents?.map(toAgentEntry),
    );
    return {
      extensions: await describePinChanges(baseSide.pins, workTreeSide.pins, session, warn),
      items: compareEntries(before, after),
      agents: isJsonEqual(from, to) ? undefined : { from, to },
      tokens: { from: computeCatalogCost(before), to: computeCatalogCost(after) },
      warnings: [...warnings],
    };
  });
}

/** An agent loads one edition of a skill, so only the entry whose id is the bare name counts. */
function computeCatalogCost(entries: ReadonlyMap<string, DiffEntry>): number {
  return sumTokens(
    [...entries].flatMap(([id, entry]) =>
      entry.kind === 'skill' && id !== entry.name ? [] : entry,
    ),
  ).catalog;
}

function toAgentEntry(agent: NonNullable<Manifest['agents']>[number]): AgentEntry {
  if (typeof agent === 'string') return agent;
  const { id, project, global, copies, subagents, commands, mcp } = agent;
  return { id, project, global, copies, subagents, commands, mcp };
}
