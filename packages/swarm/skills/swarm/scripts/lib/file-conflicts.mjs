/** @import { Stage } from './read-plan.mjs' */

/**
 * Finds stages that may run at the same time while one writes a path that the other reads or writes.
 * @param {Stage[]} sortedStages The stages in topological order.
 */
export function findFileConflicts(sortedStages) {
  /** @type {Map<string, Set<string>>} */
  const ancestorsById = new Map();
  const conflicts = [];
  for (const [index, stage] of sortedStages.entries()) {
    const ancestorIds = new Set(
      stage.needs.flatMap((dependencyId) => [
        dependencyId,
        ...(ancestorsById.get(dependencyId) ?? []),
      ]),
    );
    ancestorsById.set(stage.id, ancestorIds);
    for (const otherStage of sortedStages
      .slice(0, index)
      .filter(({ id }) => !ancestorIds.has(id))) {
      const conflict =
        describeFileConflict(otherStage, stage, 'writes') ??
        describeFileConflict(otherStage, stage, 'reads') ??
        describeFileConflict(stage, otherStage, 'reads');
      if (conflict) conflicts.push(conflict);
    }
  }
  return conflicts;
}

/** @type {(writer: Stage, otherStage: Stage, accessType: 'reads' | 'writes') => string | undefined} */
function describeFileConflict(writer, otherStage, accessType) {
  for (const writtenPath of writer.writes) {
    const accessedPath = otherStage[accessType].find((path) => mayOverlap(writtenPath, path));
    if (accessedPath) {
      return `"${writer.id}" writes ${writtenPath} while "${otherStage.id}" ${accessType} ${accessedPath}. Make one need the other, or narrow the paths.`;
    }
  }
  return undefined;
}

/**
 * Whether two files, directories or globs may share a file. Conservative, and case-insensitive
 * like macOS and Windows.
 * @type {(a: string, b: string) => boolean}
 */
export function mayOverlap(a, b) {
  const [left = [], right = []] = [a, b].map((path) =>
    path === '.' ? [] : path.toLowerCase().split('/'),
  );
  for (const [index, segment] of left.entries()) {
    const otherSegment = right[index];
    if (otherSegment === undefined) break;
    if (segment.includes('**') || otherSegment.includes('**')) {
      const names = [left.at(-1) ?? '', right.at(-1) ?? ''];
      // A name without an extension may be a directory, which can contain any file.
      return (
        !names.every((name) => /.\.\w+$/.test(name)) || mayMatch(names[0] ?? '', names[1] ?? '')
      );
    }
    if (!mayMatch(segment, otherSegment)) return false;
  }
  return true;
}

/** @type {(a: string, b: string) => boolean} Compares the literal prefixes and suffixes around the wildcards. */
function mayMatch(a, b) {
  const [left = [], right = []] = [a, b].map((name) => name.split(/[*?]|\{[^}]*\}?/));
  /** @type {(pattern: string[], otherPattern: string[]) => boolean} */
  const matchesPrefix = (pattern, otherPattern) =>
    pattern.length > 1 && (otherPattern[0] ?? '').startsWith(pattern[0] ?? '');
  /** @type {(pattern: string[], otherPattern: string[]) => boolean} */
  const matchesSuffix = (pattern, otherPattern) =>
    pattern.length > 1 && (otherPattern.at(-1) ?? '').endsWith(pattern.at(-1) ?? '');
  return (
    a === b ||
    ((matchesPrefix(left, right) || matchesPrefix(right, left)) &&
      (matchesSuffix(left, right) || matchesSuffix(right, left)))
  );
}
