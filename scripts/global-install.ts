import { lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { checkoutRoot } from './checkout.ts';

/**
 * For `npm install -g <git URL>`, npm clones into its cache and runs `npm install` there with the
 * outer -g still set. That symlinks the global package to the clone; npm then unpacks through the
 * symlink and deletes the clone. Replacing the symlink with a directory preserves the install.
 */
export function replaceDanglingLink(): void {
  const clonePath = realpathSync(checkoutRoot);
  if (!/[/\\]_cacache[/\\]tmp[/\\]git-clone/.test(clonePath)) return;
  const prefix = process.env.npm_config_global_prefix ?? dirname(dirname(process.execPath));
  const installPath = join(
    prefix,
    process.platform === 'win32' ? '' : 'lib',
    'node_modules/skillyard',
  );
  const isLink = lstatSync(installPath, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || realpathSync(installPath) !== clonePath) return;
  unlinkSync(installPath);
  mkdirSync(installPath);
}
