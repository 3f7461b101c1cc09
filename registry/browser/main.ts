// The catalog's script: the "/" shortcut and the Copy buttons. Every page also works without it.
const COPIED_LABEL_DURATION_MS = 1500;

document.addEventListener('keydown', (event) => {
  const searchInput = document.querySelector<HTMLInputElement>('.search input');
  const isTyping = event.target instanceof Element && event.target.closest('input, select');
  if (event.key !== '/' || event.ctrlKey || event.metaKey || isTyping || !searchInput) return;
  event.preventDefault();
  searchInput.focus();
  searchInput.select();
});

for (const button of document.querySelectorAll<HTMLButtonElement>('.command button')) {
  button.hidden = !navigator.clipboard;
  button.addEventListener('click', async () => {
    await navigator.clipboard.writeText(button.previousElementSibling?.textContent ?? '');
    button.textContent = 'Copied';
    setTimeout(() => button.replaceChildren('Copy'), COPIED_LABEL_DURATION_MS);
  });
}
