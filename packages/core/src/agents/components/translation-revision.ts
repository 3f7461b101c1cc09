// An installed copy is rewritten only when its extension or delivery changes. A delivery therefore
// records each translation's revision, so that a changed translator updates existing installs.

import { KIND_HANDLERS } from '../../kinds/table.ts';
import type { ComponentSummary } from '../../model/component.ts';
import type { Component } from '../../model/plugin.ts';
import { getUnknownKeyRejection } from './header-limits.ts';
import { findBlockedVariable } from './server-values.ts';

export const FIRST_REVISION = 1;

/**
 * Returns the revision that last changed the translation of `component`. Revision 2 changed limits and
 * mentions.
 */
export function getTranslationRevision(component: Component): number {
  const hasChanged =
    component.kind === 'mcp'
      ? Object.keys(component.extra).length > 0 || findBlockedVariable(component)
      : 'body' in component &&
        (KIND_HANDLERS[component.kind].discovery.limitKeys?.some(
          (key) => key in component.header,
        ) ||
          component.unparsedLimitKey ||
          getUnknownKeyRejection(component) ||
          (component.kind === 'command' && component.body.includes('@')));
  return hasChanged ? 2 : FIRST_REVISION;
}

/** Whether the component summaries predate revisions, so that their rejections may be incomplete. */
export function hasOutdatedComponents({
  components = [],
}: {
  components?: readonly ComponentSummary[] | undefined;
}): boolean {
  return components.some(({ revision }) => revision === undefined);
}
