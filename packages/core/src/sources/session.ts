import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import { openSpool } from '../base/files/spool.ts';
import { isGlobal, type Layer } from '../model/layer.ts';
import type { Pins } from '../model/lockfile.ts';
import type { Manifest, Policy } from '../model/manifest-schema.ts';
import type { NpmClient } from '../network/client.ts';
import { type Lease, openLease } from './cache/leases.ts';
import type { Session } from './source.ts';
import { parseSpec } from './spec.ts';

export interface SessionOptions {
  offline?: boolean | undefined;
  /** Disables all writes, including to the plugin cache. */
  dryRun?: boolean | undefined;
  /** See `Session.keepsPreviews`. It also applies in a dry run. */
  keepsPreviews?: boolean;
}

export interface OpenSession extends Session, Disposable {
  notes: string[];
  dryRun: boolean;
  /** Undefined in a dry run. */
  lease: Lease | undefined;
  /** Throws if the settings route a pinned package to a registry that the policy forbids. */
  assertRequiredRegistries(pins: Pins): Promise<void>;
  /** Aborts pending requests and frees the downloads. */
  [Symbol.dispose](): void;
}

/** Opens the resources that sources need to fetch for one layer. Each is loaded lazily. */
export function openSession(
  context: Context,
  layer: Layer,
  policy: Policy | undefined,
  { offline, dryRun = false, keepsPreviews = false }: SessionOptions,
): OpenSession {
  let controller: AbortController | undefined;
  let clientPromise: Promise<NpmClient> | undefined;
  const projectRoot = isGlobal(layer) ? undefined : layer.root;
  const requiredRegistries = policy?.registries;
  const notes: string[] = [];
  const lease = dryRun ? undefined : openLease(context);
  const spool = openSpool(dryRun ? undefined : layer.store);
  const getSignal = () => {
    controller ??= new AbortController();
    return controller.signal;
  };
  function assertOnline(subject: string): void {
    context.onProgress(`Fetching ${subject}`);
    if (!offline) return;
    const message = `${subject} is not in the plugin cache, and this run is offline.`;
    throw new SkillyardError('not-cached', message, {
      hint: 'Run skillyard install once with the network.',
    });
  }

  return {
    context,
    root: layer.root,
    spool,
    notes,
    dryRun,
    cachesPreviews: keepsPreviews,
    lease,
    minimumReleaseAge: policy?.minimumReleaseAge,
    get signal() {
      return getSignal();
    },
    assertOnline,
    addNote: (message) => void (notes.includes(message) || notes.push(message)),
    async getClient(subject) {
      assertOnline(subject);
      clientPromise ??= import('../network/client.ts').then(({ openNpmClient }) =>
        openNpmClient(context, { projectRoot, requiredRegistries, signal: getSignal() }),
      );
      return clientPromise;
    },
    async assertRequiredRegistries(pins) {
      if (!requiredRegistries) return;
      const names = Object.entries(pins).flatMap(
        ([name, pin]) => parseSpec(name, pin.spec).packageName ?? [],
      );
      const { assertRequiredRegistries } = await import('../network/settings/registry-policy.ts');
      await assertRequiredRegistries(context, requiredRegistries, names, { projectRoot });
    },
    [Symbol.dispose]() {
      controller?.abort();
      lease?.release();
      spool[Symbol.dispose]();
    },
  };
}

/** Runs `callback` with a session that writes only previews, for read-only commands. */
export async function withReadOnlySession<T>(
  context: Context,
  { layer, manifest }: { layer: Layer; manifest: Manifest },
  options: SessionOptions,
  callback: (session: OpenSession) => Promise<T>,
): Promise<T> {
  using session = openSession(context, layer, manifest.policy, { ...options, dryRun: true });
  return await callback(session);
}
