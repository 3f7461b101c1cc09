import { isAbsolute, posix, relative, sep } from 'node:path';

/** @import { Service } from './service.mjs' */

/**
 * @typedef {object} Route The mapping of a host path into one service.
 * @property {string} service
 * @property {string} path The path in the container.
 * @property {'bind' | 'sync' | 'build'} via A `build` contains a copy, if its Dockerfile makes one.
 * @property {boolean} readOnly
 * @property {string} [hiddenBy] Another mount that shadows the path in the container.
 */

/** @type {(directory: string, path: string) => string | undefined} */
function getRelativePathInside(directory, path) {
  const segments = relative(directory, path).split(sep);
  return segments[0] === '..' || isAbsolute(segments.join(sep)) ? undefined : segments.join('/');
}

/**
 * Finds the services that can access `path`, in order of preference: a live mount, then a synced or built copy.
 * @type {(services: Array<Service & { name: string, active: boolean }>, path: string) => Route[]}
 */
export function findRoutes(services, path) {
  const rankedRoutes = services.flatMap(({ name, active, mounts, synced, build }) => {
    const sources = [...mounts, ...synced].filter(({ type }) => type === 'bind' || type === 'sync');
    const [mount] = sources
      .filter(
        ({ source }) => isAbsolute(source) && getRelativePathInside(source, path) !== undefined,
      )
      .sort((a, b) => b.source.length - a.source.length);
    const context = build?.context ?? '';
    const isBuilt = isAbsolute(context) && getRelativePathInside(context, path) !== undefined;
    if (!mount && !isBuilt) return [];
    const containerPath = mount
      ? posix.join(mount.target, getRelativePathInside(mount.source, path) ?? '')
      : '';
    const shadowingMount = mounts.find(
      ({ target }) =>
        target.length > (mount?.target.length ?? 0) && `${containerPath}/`.startsWith(`${target}/`),
    );
    /** @type {Route} */
    const route = {
      service: name,
      path: containerPath,
      via: mount ? (mount.type === 'bind' ? 'bind' : 'sync') : 'build',
      readOnly: mount?.readOnly ?? false,
      hiddenBy: shadowingMount?.target,
    };
    // A proxy mounts the sources too, but read-only and from a stock image.
    const penalties = [shadowingMount, !mount, !active, route.readOnly, !isBuilt];
    const rank = penalties.map((penalty) => (penalty ? 1 : 0)).join('');
    return { route, rank, depth: (mount?.source ?? context).length };
  });
  rankedRoutes.sort((a, b) => a.rank.localeCompare(b.rank) || b.depth - a.depth);
  return rankedRoutes.map(({ route }) => route);
}
