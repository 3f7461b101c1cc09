import { lt, satisfies, valid, validRange } from 'semver';
import type { Spec } from './source.ts';

/** The range form that `add` saves. It covers nearly every range, so most runs do not load semver. */
export const SAVED_RANGE = /^\^?(\d{1,9}\.\d{1,9}\.\d{1,9})$/;

/** Whether `version`, pinned under `pinnedSpec`, satisfies `spec`. */
export function satisfiesSpec(spec: Spec, pinnedSpec: Spec, version: string): boolean {
  if (spec.origin !== pinnedSpec.origin) return false;
  const { selector, range, ref } = spec;
  if (range !== undefined) return satisfies(version, range, true);
  if (selector === undefined) return pinnedSpec.range === undefined && ref === pinnedSpec.ref;
  if (SAVED_RANGE.exec(selector)?.[1] === version) return true;
  if (isTag(spec)) return spec.text === pinnedSpec.text;
  return /^\*?$/.test(selector) || satisfies(version, selector, true);
}

/** Whether a spec names an npm tag, such as `next`, rather than a version or a range. */
export function isTag({ selector }: Spec): boolean {
  return selector !== undefined && !SAVED_RANGE.test(selector) && !validRange(selector, true);
}

/** A git commit or an index's digest is used as a version, but is not semver. */
export function isSemver(version: string): boolean {
  return valid(version) !== null;
}

export function isOlder(version: string, otherVersion: string): boolean {
  return isSemver(version) && isSemver(otherVersion) && lt(version, otherVersion);
}
