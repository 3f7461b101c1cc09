import { validRange } from 'semver';
import { isExtensionName } from '../../model/manifest-schema.ts';
import { createBadSpecError } from '../bad-spec.ts';
import type { Spec, SpecSyntax } from '../source.ts';
import { SAVED_RANGE } from '../versions.ts';

export type NpmSpec = Spec & { packageName: string; selector: string };

export const NAME_AND_REST = /^(@?[^@]+)(?:@(.*))?$/s;

export const npmSyntax: SpecSyntax<NpmSpec> = {
  schemes: ['npm'],
  parse(text, name) {
    const [, packageName = '', selector = ''] = text.startsWith('npm:')
      ? (NAME_AND_REST.exec(text.slice(4)) ?? [])
      : [text, name, text];
    const isValid =
      /^[\w.-]*$/.test(selector) || SAVED_RANGE.test(selector) || validRange(selector, true);
    if (!isExtensionName(packageName) || !isValid) {
      throw createBadSpecError(name ? `${name}@${text}` : text);
    }
    return {
      kind: 'npm',
      text,
      origin: `npm:${packageName}`,
      location: { kind: 'npm', host: '', path: packageName },
      packageName,
      selector,
      verifiesIntegrity: true,
    };
  },
};

export function isNpmSpec(spec: Spec): spec is NpmSpec {
  return spec.packageName !== undefined;
}
