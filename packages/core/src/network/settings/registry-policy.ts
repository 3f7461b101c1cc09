import type { Context } from '../../base/context.ts';
import { SkillyardError } from '../../base/errors.ts';
import { findRequiredRegistry } from '../../model/policy/nested.ts';
import { type ReadSettingsOptions, readRegistrySettings } from './read.ts';
import { normalizeRegistryUrl, type Route, resolveRegistryRoute } from './routes.ts';
import { getPackageScope, getRegistryKey } from './setting.ts';

/** `policy.registries`: the registry that a package, a scope or `*` must come from. */
export type RequiredRegistries = Readonly<Record<string, string>>;

export function assertRequiredRegistry(
  requiredRegistries: RequiredRegistries | undefined,
  packageName: string,
  { url, setting }: Route,
): void {
  const expectedUrl = findRequiredRegistry(requiredRegistries, packageName);
  if (!expectedUrl || normalizeRegistryUrl(expectedUrl) === normalizeRegistryUrl(url)) return;
  const actualClause = setting
    ? `${setting.file} sends it to`
    : 'with no setting for it, it would use';
  throw new SkillyardError(
    'registry-not-allowed',
    `policy.registries says that ${packageName} comes from ${expectedUrl}, but ${actualClause} ${normalizeRegistryUrl(url)}`,
    {
      hint: `Correct that, as with ${getRegistryKey(getPackageScope(packageName))}=${expectedUrl} in .npmrc, or have the team change the policy.`,
    },
  );
}

/**
 * Checks packages against the policy without a request, so that a warm cache does not hide a
 * violation.
 */
export async function assertRequiredRegistries(
  context: Context,
  requiredRegistries: RequiredRegistries,
  packageNames: readonly string[],
  options: ReadSettingsOptions,
): Promise<void> {
  const coveredNames = packageNames.filter((name) =>
    findRequiredRegistry(requiredRegistries, name),
  );
  if (coveredNames.length === 0) return;
  const settings = await readRegistrySettings(context, options);
  for (const name of coveredNames)
    assertRequiredRegistry(requiredRegistries, name, resolveRegistryRoute(settings, name));
}
