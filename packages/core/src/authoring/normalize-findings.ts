import { sortBy } from '../base/collections.ts';
import { readBlob } from '../base/files/blob.ts';
import type { FileTree, TreeFile } from '../base/files/tree.ts';
import { limits } from '../base/limits.ts';
import { type Finding, RULES } from './rules.ts';

/** Removes duplicate findings and those that their file suppresses, and sorts the remainder. */
export function normalizeFindings(findings: readonly Finding[], tree: FileTree): Finding[] {
  const byPath = sortBy(
    Map.groupBy(findings, ({ path }) => path),
    ([path]) => path,
  );
  const sortedFindings = byPath.flatMap(([path, fileFindings]) => {
    const ignoredRules = readIgnoredRules(tree.get(path));
    const activeFindings = fileFindings.filter(
      ({ code }) => !RULES[code].isIgnorable || !ignoredRules.has(code),
    );
    return activeFindings.sort((a, b) => a.line - b.line);
  });
  return [...Map.groupBy(sortedFindings, getDeduplicationKey).values()].map(
    ([first, ...duplicates]) => {
      const otherFileCount = duplicates.filter(({ path }) => path !== first.path).length;
      return otherFileCount === 0
        ? first
        : { ...first, message: `${first.message} It is in ${otherFileCount + 1} skills.` };
    },
  );
}

/**
 * Findings with the same key are reported once. An unknown header key often recurs in every skill
 * of a collection, so its path is ignored.
 */
function getDeduplicationKey({ code, message, path, line }: Finding): string {
  return code === 'unknown-key' ? message : `${path}:${line} ${code} ${message}`;
}

function readIgnoredRules(file: TreeFile | undefined): Set<string> {
  const text = file && file.size <= limits.skillFile.max ? readBlob(file).toString() : '';
  const directives = [...text.matchAll(/skillyard-ignore:? ([a-z, -]+)/g)];
  return new Set(directives.flatMap(([, rules = '']) => rules.split(/[, ]+/)));
}
