import { storeBundledTarball } from '../apply/bundled-tarball.ts';
import type { Context } from '../base/context.ts';
import type { ChangeReport } from '../model/api/changes.ts';
import type { ChangeOptions } from '../model/api/options.ts';
import { addExtensions } from './add/add.ts';

/**
 * Adds a tarball that ships with the program to the global extensions. The manifest references a
 * copy in Skillyard's home directory, since the program's directory changes with each Node version.
 */
export function installBundledTarball(
  context: Context,
  tarball: string,
  options: ChangeOptions = {},
): Promise<ChangeReport> {
  return addExtensions(context, [storeBundledTarball(context, tarball, options.dryRun)], {
    ...options,
    global: true,
  });
}
