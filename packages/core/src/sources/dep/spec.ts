import { findPathViolation } from '../../base/files/paths.ts';
import { isExtensionName } from '../../model/manifest-schema.ts';
import { findNearestDependent } from '../../network/node-packages.ts';
import { createBadSpecError } from '../bad-spec.ts';
import type { Spec, SpecSyntax } from '../source.ts';

export interface DepSpec extends Spec {
  dependencyName: string;
  /** The directory of the dependent package, if the spec names one. */
  dependent: string | undefined;
}

export const depSyntax: SpecSyntax<DepSpec> = {
  schemes: ['dep'],
  parse(text) {
    if (!text.startsWith('dep:')) return undefined;
    const [, name = '', dependent] = /^dep:([^#]*)(?:#(.+))?$/s.exec(text) ?? [];
    if (!isExtensionName(name) || (dependent && findPathViolation(dependent))) {
      const hint =
        'Use dep:<name> or dep:<name>#<workspace directory>. package.json gives the version.';
      throw createBadSpecError(text, 'does not name a dependency', hint);
    }
    return {
      kind: 'dep',
      text,
      origin: `dep:${name}`,
      location: { kind: 'dep', host: '', path: name },
      dependencyName: name,
      dependent,
      isLive: true,
    };
  },
  normalizeArgument(text, cwd, root) {
    const spec = depSyntax.parse(text, '');
    const dependent =
      spec && !spec.dependent && findNearestDependent(spec.dependencyName, cwd, root);
    return dependent ? `${text}#${dependent}` : undefined;
  },
};
