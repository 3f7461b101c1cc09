import { getOwnProperty } from '../../base/collections.ts';
import type { Policy } from '../manifest-schema.ts';
import { coversPattern, rebasePattern } from './patterns.ts';

/** Rebases `policy` to the directory at the portable path `relativePath` from its manifest. */
export function rebasePolicy(policy: Policy, relativePath: string): Policy {
  const rebasedPolicy = { ...policy };
  for (const key of ['allowedSources', 'transitiveSources'] as const) {
    const patterns = policy[key]?.flatMap((pattern) => rebasePattern(pattern, relativePath));
    if (patterns) rebasedPolicy[key] = [...new Set(patterns)];
  }
  return rebasedPolicy;
}

/** Finds the registry that `registries` requires for a package, an entire scope or `*`. */
export function findRequiredRegistry(
  registries: Policy['registries'],
  pattern: string,
): string | undefined {
  const scope = /^@[^/]+/.exec(pattern)?.[0];
  const keys = [pattern, ...(scope ? [scope, `${scope}/*`] : []), '*'];
  return keys.map((key) => getOwnProperty(registries, key)).find(Boolean);
}

const isSameUrl = (a: string, b: string) =>
  new URL(a).href.replace(/\/$/, '') === new URL(b).href.replace(/\/$/, '');

/** Lists each case in which `nested` allows what `inherited` does not, with the responsible key. */
export function findPolicyRelaxations(inherited: Policy, nested: Policy) {
  const relaxations: Array<{ key: keyof Policy; message: string }> = [];
  const lists = {
    allowedSources: inherited.allowedSources,
    transitiveSources: inherited.transitiveSources ?? [],
  };
  for (const key of ['allowedSources', 'transitiveSources'] as const)
    for (const pattern of nested[key] ?? [])
      if (
        lists[key]?.some((inheritedPattern) => coversPattern(inheritedPattern, pattern)) === false
      )
        relaxations.push({
          key,
          message: `has "${pattern}", which the inherited policy does not allow`,
        });
  for (const [pattern, url] of Object.entries(nested.registries ?? {})) {
    const requiredUrl = findRequiredRegistry(inherited.registries, pattern);
    if (requiredUrl && !isSameUrl(requiredUrl, url))
      relaxations.push({
        key: 'registries',
        message: `sends ${pattern} to ${url}, not to ${requiredUrl}`,
      });
  }
  const { forbiddenKinds = [], minimumReleaseAge = 0, tokenBudget = Infinity } = inherited;
  if (nested.forbiddenKinds?.length === 0 && forbiddenKinds.length > 0)
    relaxations.push({
      key: 'forbiddenKinds',
      message: `is empty, but must keep ${forbiddenKinds}`,
    });
  if ((nested.minimumReleaseAge ?? Infinity) < minimumReleaseAge)
    relaxations.push({ key: 'minimumReleaseAge', message: `is under ${minimumReleaseAge}` });
  if ((nested.tokenBudget ?? 0) > tokenBudget)
    relaxations.push({ key: 'tokenBudget', message: `is over ${tokenBudget}` });
  return relaxations;
}

/** Merges two policies. `nested` must not relax `inherited`. */
export function mergePolicies(inherited: Policy, nested: Policy): Policy {
  const mergedPolicy = { ...inherited, ...nested };
  if (nested.registries)
    mergedPolicy.registries = { ...nested.registries, ...inherited.registries };
  if (nested.forbiddenKinds)
    mergedPolicy.forbiddenKinds = [
      ...new Set([...(inherited.forbiddenKinds ?? []), ...nested.forbiddenKinds]),
    ];
  return mergedPolicy;
}
