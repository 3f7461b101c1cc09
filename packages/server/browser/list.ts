import { getElementById } from './dom.ts';

const listRows = () => [...getElementById('list').querySelectorAll('li')];

/** Hides the rows whose text does not contain every filter word. */
export function applyFilter(): void {
  const words = getElementById<HTMLInputElement>('filter').value.toLowerCase().match(/\S+/g) ?? [];
  for (const row of listRows()) {
    const text = row.textContent.toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  const groups = [...getElementById('list').querySelectorAll('section')];
  for (const group of groups) {
    const count = group.querySelectorAll('li:not([hidden])').length;
    group.hidden = count === 0;
    group.querySelector('h2 span')?.replaceChildren(count.toLocaleString('en-US'));
  }
  getElementById('no-match').hidden = groups.length === 0 || groups.some((group) => !group.hidden);
}

/** Scrolls only the list; `scrollIntoView` would also scroll the page. */
function scrollRowIntoView(row: HTMLElement): void {
  const list = getElementById('list');
  const [rowRect, listRect] = [row.getBoundingClientRect(), list.getBoundingClientRect()];
  if (rowRect.top < listRect.top || rowRect.bottom > listRect.bottom)
    list.scrollTop += rowRect.top - listRect.top - (listRect.height - rowRect.height) / 2;
}

/**
 * Highlights the named skill's row, or the first row if no name is given. Returns the name of the
 * skill to show.
 */
export function highlightCurrentRow(name: string): string | undefined {
  const row = name
    ? listRows().find((candidate) => candidate.dataset.name === name)
    : listRows()[0];
  const currentRow = getElementById('list').querySelector('[aria-current]');
  if (currentRow !== row) {
    currentRow?.removeAttribute('aria-current');
    row?.setAttribute('aria-current', 'true');
    if (row && name) scrollRowIntoView(row);
  }
  return name || row?.dataset.name;
}
