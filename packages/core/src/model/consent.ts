import { DECLARATION_KINDS, type DeclarationKind } from './capabilities.ts';
import type { ComponentKind } from './kind.ts';

/**
 * Whether each kind that an extension's skills declare is allowed. A copy retains only the kinds
 * that are true here, so a declaration that no record lists is also removed.
 */
export type SkillConsent = Partial<Record<DeclarationKind, boolean>>;

/** For a layout that displays or retains every declaration. */
export const ALLOW_ALL: SkillConsent = { hooks: true, servers: true };

/** The component kind whose consent and policy also cover each kind of declaration. */
export const GOVERNING_KINDS = { hooks: 'hook', servers: 'mcp' } as const satisfies Record<
  DeclarationKind,
  ComponentKind
>;

/** Returns the kinds that a copy written with `consent` must not declare. */
export function getRemovedKinds(consent: SkillConsent | undefined): DeclarationKind[] {
  return DECLARATION_KINDS.filter((kind) => !consent?.[kind]);
}

/**
 * Returns the kinds that a copy written with `previous` may still declare, and that `current`
 * denies. A copy from before consent covered skills has no record, and declares everything.
 */
export function getRevokedKinds(
  previous: SkillConsent | undefined,
  current: SkillConsent | undefined,
): DeclarationKind[] {
  return DECLARATION_KINDS.filter(
    (kind) => current?.[kind] === false && previous?.[kind] !== false,
  );
}

/** Returns the kinds that a copy written with `previous` lacks, and that `current` allows. */
export function getGrantedKinds(
  previous: SkillConsent | undefined,
  current: SkillConsent | undefined,
): DeclarationKind[] {
  return DECLARATION_KINDS.filter((kind) => current?.[kind] && previous?.[kind] === false);
}
