import { Idiomorph } from 'idiomorph';

/** Attributes that hold client-side state, which the server's markup must not overwrite. */
const PRESERVED_ATTRIBUTES = ['value', 'open', 'aria-current'];

/** Returns an element of the static page layout, which always exists. */
export function getElementById<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function createParagraphs(lines: readonly string[]): HTMLElement[] {
  return lines.map((textContent) => Object.assign(document.createElement('p'), { textContent }));
}

/**
 * Replaces the content of element `id`. Descendants with an unchanged id are reused, which
 * preserves focus, input text and scroll positions.
 */
export function morphContent(id: string, content: Iterable<Node>): void {
  void Idiomorph.morph(getElementById(id), [...content], {
    morphStyle: 'innerHTML',
    callbacks: {
      beforeNodeMorphed: (oldNode: Node, newNode: Node) => !oldNode.isEqualNode(newNode),
      beforeAttributeUpdated: (name: string) => !PRESERVED_ATTRIBUTES.includes(name),
    },
  });
}
