// The token is kept in session storage. A cookie would be sent to every port of localhost, and
// local storage would expose it to the next program on this port.

const TAB_RESPONSE_TIMEOUT_MS = 300;
const tokenChannel = new BroadcastChannel('token');

export function getToken(): string | null {
  return sessionStorage.getItem('token');
}

export function signIn(token: string): void {
  sessionStorage.setItem('token', token.trim());
}

export function signOut(): void {
  sessionStorage.removeItem('token');
}

/**
 * Reads the token from the URL and removes it there, or else requests it from another tab.
 * Afterwards this tab responds to such requests.
 */
export async function findToken(): Promise<void> {
  const urlToken = new URLSearchParams(location.search).get('token');
  if (urlToken) {
    signIn(urlToken);
    history.replaceState(null, '', location.pathname + location.hash);
  }
  tokenChannel.addEventListener('message', ({ data }: MessageEvent<string | null>) => {
    if (data === null && getToken()) tokenChannel.postMessage(getToken());
    else if (data && !getToken()) signIn(data);
  });
  if (getToken()) return;
  tokenChannel.postMessage(null);
  await new Promise((resolve) => {
    tokenChannel.addEventListener('message', resolve, { once: true });
    setTimeout(resolve, TAB_RESPONSE_TIMEOUT_MS);
  });
}
