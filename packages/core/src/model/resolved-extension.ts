import type { Bundle, ExtensionContents } from './extension.ts';
import type { PinnedExtension } from './state.ts';

/** An extension with the version that the solver selected. */
export interface ResolvedExtension {
  extension: PinnedExtension;
  /** The source's newest version, even outside the range. Set only if the source was queried. */
  latestVersion?: string | undefined;
  getContents(): Promise<ExtensionContents>;
  openBundle(): Promise<Bundle>;
  /**
   * Runs `callback` on files read directly from the cache, and retries once if the entry needs
   * repair.
   */
  withFiles(callback: (bundle: Bundle) => Promise<void>): Promise<void>;
  getLicenses(): Promise<Record<string, string>>;
}
