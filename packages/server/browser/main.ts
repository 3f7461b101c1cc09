// The settings page's script. The server renders and escapes all markup; this script fetches and
// inserts it.

import { getElementById } from './dom.ts';
import { sendEnabledState } from './enabled-state.ts';
import { applyFilter } from './list.ts';
import { submitResolution } from './resolutions.ts';
import { findToken, signIn } from './token.ts';
import { refreshPage } from './views.ts';

const POLL_INTERVAL_MS = 2000;

async function onLocationChange(): Promise<void> {
  await refreshPage();
  const { top } = getElementById('detail').getBoundingClientRect();
  if (location.hash.startsWith('#skills/') && (top < 0 || top > innerHeight / 2)) {
    getElementById('detail').scrollIntoView();
  }
}

document.addEventListener('change', ({ target }) => {
  if (target instanceof HTMLInputElement && target.dataset.route) void sendEnabledState(target);
});

document.addEventListener('submit', (event) => {
  const form = event.target as HTMLFormElement;
  if (form.method === 'dialog') return;
  event.preventDefault();
  if (form.id !== 'sign-in') return submitResolution(form);
  signIn(String(new FormData(form).get('token')));
  return onLocationChange();
});

// Ignores the second click of a double click, which may hit a different button.
document.addEventListener('click', (event) => {
  if (event.detail > 1 && event.target instanceof HTMLButtonElement) event.preventDefault();
});

getElementById('filter').addEventListener('input', applyFilter);

document.querySelector('.skip')?.addEventListener('click', (event) => {
  event.preventDefault();
  getElementById('main').focus();
});

addEventListener('hashchange', onLocationChange);

await findToken();
await onLocationChange();
for (;;) {
  await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
  if (!document.hidden) await refreshPage();
}
