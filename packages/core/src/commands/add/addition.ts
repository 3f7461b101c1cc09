import type { OpenLayer } from '../../install/open.ts';
import type { Pin } from '../../model/lockfile.ts';
import type { Release } from '../../sources/source.ts';
import type { SourceArgument } from '../../sources/spec.ts';

/** One argument of `add`, with the preferred release of its source. */
export interface Addition extends SourceArgument {
  name: string;
  /** Whether the argument has an explicit name before its source. */
  isNamed: boolean;
  /** Whether the name is explicit, or comes from a local source. */
  mayReplace: boolean;
  /** The marketplace plugin to install. */
  plugin?: string;
  release: Release;
  /** Set if the extension is already pinned and keeps that release. */
  pin?: Pin;
}

export type FetchContext = Pick<OpenLayer, 'manifest' | 'extensions' | 'session'>;
