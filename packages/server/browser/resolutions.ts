import { getElementById } from './dom.ts';
import { getErrorLines, showMessage } from './messages.ts';
import { sendRequest } from './request.ts';
import { applyMarkup, enqueueChange } from './views.ts';

/**
 * The server returns a `question` until the request's `shown` value matches the current preview of
 * the resolution.
 */
type ResolutionResponse =
  { question: string; shown: string } | { done: string[]; warnings: string[] };

let isBusy = false;

function showConfirmDialog(question: string): Promise<boolean> {
  const dialog = getElementById<HTMLDialogElement>('question');
  applyMarkup(question);
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes'), { once: true });
  });
}

async function confirmAndResolve(name: string, resolution: object): Promise<void> {
  async function postResolution(previewDigest?: string): Promise<ResolutionResponse> {
    const path = `/settings/choices/${encodeURIComponent(name)}`;
    const body = { resolution, shown: previewDigest };
    return (await sendRequest(path, { method: 'POST', body, isTimeoutDisabled: true })).json();
  }
  let response = await postResolution();
  while ('question' in response) {
    const { question, shown: previewDigest } = response;
    if (!(await showConfirmDialog(question))) return;
    response = await enqueueChange(() => postResolution(previewDigest));
  }
  const { done, warnings } = response;
  showMessage(name, [...done, ...warnings], warnings.length > 0 ? 'warn' : undefined);
}

/**
 * Previews the resolution in `form`, and applies it after confirmation. Ignored while another is in
 * progress.
 */
export async function submitResolution(form: HTMLFormElement): Promise<void> {
  if (isBusy) return;
  const { conflict = '', resolution = '' } = form.dataset;
  const fields = Object.fromEntries(new FormData(form));
  const nextElement = form.closest('.conflict, .choice')?.nextElementSibling;
  isBusy = true;
  getElementById('main').classList.add('busy');
  await confirmAndResolve(conflict, { ...JSON.parse(resolution), ...fields }).catch((error) =>
    showMessage(conflict, getErrorLines(error), 'bad'),
  );
  isBusy = false;
  getElementById('main').classList.remove('busy');
  // The focused button may have been removed.
  if (document.activeElement === document.body) {
    const focusTarget =
      nextElement instanceof HTMLElement && nextElement.isConnected
        ? nextElement
        : getElementById('main');
    focusTarget.focus({ preventScroll: true });
  }
}
