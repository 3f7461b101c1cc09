import { isAbsolute, resolve } from 'node:path';
import { listSkillRoots } from '../agents/directories.ts';
import type { Context } from '../base/context.ts';
import { createWarning } from '../base/diagnostic.ts';
import { resolveRealPath } from '../base/files/disk.ts';
import { isInside } from '../base/files/paths.ts';
import type { Stat } from '../base/files/stat-cache.ts';
import type { SkillItem } from '../model/item.ts';
import { createGlobalLayer, isGlobal, type Layer } from '../model/layer.ts';
import { pickSkillFile } from '../model/skill-name.ts';
import type { LayerSnapshot, Scan } from '../model/snapshot/layer.ts';
import { scanRoots } from './scan.ts';

/** Whether the host's options make its skills differ from those of the user's agents. */
export function hasCustomSkillSources({
  directories,
  agentDirectories,
  withoutHome,
}: Context): boolean {
  return (
    directories.project.length + directories.user.length > 0 || !agentDirectories || !!withoutHome
  );
}

/**
 * Lists the host's directories for `layer`, highest priority first. `owner` is the layer that gets
 * the absolute project paths; it is the global layer if the working directory is not in a project.
 */
function listHostRoots(context: Context, layer: Layer, owner: Layer | undefined): string[] {
  const { directories, cwd, home } = context;
  const isOwner = layer.root === owner?.root;
  const expandHome = (path: string) => path.replace(/^~(?=[/\\]|$)/, () => home);
  const projectPaths = directories.project.map(expandHome);
  if (!isGlobal(layer))
    return projectPaths.flatMap((path) =>
      isOwner || !isAbsolute(path) ? resolve(layer.root, path) : [],
    );
  return [...(isOwner ? projectPaths : []), ...directories.user.map(expandHome)].map((path) =>
    resolve(cwd, path),
  );
}

/**
 * Scans a layer's local skills with the host's options. The result is never used for a plan, so a
 * host's directories are never linked into those of other agents.
 */
export function scanForHost(
  context: Context,
  { layer, manifest, scan }: LayerSnapshot,
  owner: Layer | undefined,
  stat: Stat,
): Scan {
  const roots = listHostRoots(context, layer, owner);
  const scannedRoots = new Set(
    listSkillRoots(layer, manifest, context).map((root) => resolveRealPath(root)),
  );
  const claimedSkills = new Set<SkillItem>();
  const rootScans = roots.map((root): Pick<Scan, 'skills' | 'diagnostics'> => {
    const realRoot = resolveRealPath(root);
    if (!scannedRoots.has(realRoot)) {
      const stores = [layer.store, createGlobalLayer(context).store];

      const scan = scanRoots([root], { layer, stores, stat });
      const skillFileName = pickSkillFile([...(scan.entries.get(realRoot)?.keys() ?? [])]);
      const message = 'This is the directory of one skill. Pass its parent directory.';
      if (skillFileName) scan.diagnostics.push(createWarning('no-skills', message, root));
      return scan;
    }
    // An agent directory also contains placements, which the layer's scan has already classified.
    stat(root);
    const skills = scan.skills.filter(
      (skill) =>
        !claimedSkills.has(skill) && skill.roots?.some((skillRoot) => skillRoot.root === realRoot),
    );
    for (const skill of skills) claimedSkills.add(skill);
    const isInRoot = ({ path = '' }) => isInside(realRoot, resolveRealPath(resolve(path, '..')));
    return {
      skills,
      diagnostics: context.agentDirectories ? [] : scan.diagnostics.filter(isInRoot),
    };
  });
  const agentScan = context.agentDirectories ? scan : { skills: [], diagnostics: [] };
  return {
    ...scan,
    skills: [
      ...rootScans.flatMap(({ skills }, index) =>
        skills.map((skill) => ({
          ...skill,
          order: index - roots.length,
          isFromHostDirectory: true,
        })),
      ),
      ...agentScan.skills.filter((skill) => !claimedSkills.has(skill)),
    ],
    diagnostics: [...rootScans, agentScan].flatMap(({ diagnostics }) => diagnostics),
  };
}
