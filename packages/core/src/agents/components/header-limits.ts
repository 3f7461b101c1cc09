// An allowlist of subagent and command header keys. An unknown key may be a restriction.

import { parseWordSet } from '../../base/collections.ts';
import { KIND_HANDLERS } from '../../kinds/table.ts';
import type { Rejection, TextComponent } from '../../model/plugin.ts';

/** Keys that describe a component or grant a permission, so dropping them adds no permission. */
const DESCRIPTIVE_KEYS = parseWordSet(`
  name description title summary displayname version author authors license category tags keywords
  metadata icon emoji color vibe role expertise capabilities whentouse model effort background
  example examples context user assistant hooks mcpservers`);

/** Returns `key` in lower case, without separators and invisible characters. */
export function normalizeKey(key: string): string {
  return key
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** Rejects a component whose header has an untranslatable key that may be a restriction. */
export function getUnknownKeyRejection({ kind, header }: TextComponent): Rejection | undefined {
  const [key] =
    Object.entries(header).find(([key, value]) =>
      normalizeKey(key) === 'permissionmode'
        ? !/^(?:default|acceptEdits|auto|bypassPermissions)$/.test(String(value))
        : ![DESCRIPTIVE_KEYS, KIND_HANDLERS[kind].discovery.knownKeys].some((keys) =>
            keys?.has(normalizeKey(key)),
          ),
    ) ?? [];
  return key === undefined
    ? undefined
    : { rejection: `the header's "${key}" may be a limit, and cannot be translated` };
}
