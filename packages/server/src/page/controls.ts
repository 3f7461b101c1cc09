import { computeShortHash } from '@skillyard/core/base';
import { type Content, type Html, html } from '@skillyard/web/html';

/**
 * Derives an element id from `keys`. The page script preserves an element and its state while the
 * id is unchanged.
 */
export function createElementId(...keys: readonly string[]): string {
  return `id-${computeShortHash(JSON.stringify(keys), 12)}`;
}

/** `route` is the HTTP API collection that receives the change. */
export function renderEnabledToggle(
  route: 'skills' | 'parts',
  id: string,
  isEnabled: boolean,
  isLocked = false,
): Html {
  return html`<input type="checkbox" role="switch" name="${id}" data-route="${route}" aria-label="Enable ${id}" ${isEnabled && 'checked'} ${isLocked && 'disabled'}>`;
}

/** Renders a form that resolves the conflict for `name`. Its fields are merged into `resolution`. */
export function renderResolutionForm(name: string, resolution: object, fields: Content): Html {
  const json = JSON.stringify(resolution);
  return html`<form class="row" id="${createElementId('form', name, json)}" data-conflict="${name}" data-resolution="${json}">${fields}</form>`;
}
