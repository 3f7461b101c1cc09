import { getToken, signOut } from './token.ts';

const TIMEOUT_MS = 20_000;

interface RequestOptions {
  method?: string;
  headers?: Record<string, string>;
  /** Sent as JSON. */
  body?: object;
  /** Disables the timeout, because the server may have to download packages. */
  isTimeoutDisabled?: boolean;
}

interface ApiError {
  code: string;
  message: string;
  details: string[];
  hint?: string;
}

function buildAuthorizationHeader(): string {
  const token = getToken() ?? '';
  const [invalidCharacter] = /[^ -~]/u.exec(token) ?? [];
  if (!invalidCharacter) return `Bearer ${token}`;
  signOut();
  const codePoint = invalidCharacter.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  throw new Error(
    `The token has the invalid character "${invalidCharacter}" (U+${codePoint}). Copy the complete token again.`,
  );
}

/** Returns the error of a failed `response` as lines. */
async function readErrorLines(response: Response): Promise<string[]> {
  const { status } = response;
  const { error }: { error?: ApiError } = await response.json().catch(() => ({}));
  if (!error?.message) return [`A proxy in front of skillyard serve responded with ${status}.`];
  // These hints are meant for API clients: they list every name, or mention HTTP headers.
  const isApiOnlyHint = status === 401 || status === 404 || error.code === 'name-taken';
  return [error.message, ...error.details, ...(error.hint && !isApiOnlyHint ? [error.hint] : [])];
}

/**
 * Sends a request to the server. A thrown error has a user-facing message, which may span several
 * lines.
 */
export async function sendRequest(path: string, options: RequestOptions = {}): Promise<Response> {
  const { method, headers, body, isTimeoutDisabled } = options;
  const response = await fetch(path, {
    method,
    headers: {
      authorization: buildAuthorizationHeader(),
      'content-type': 'application/json',
      ...headers,
    },
    body: body && JSON.stringify(body),
    signal: isTimeoutDisabled ? null : AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Error('The server does not respond. Is skillyard serve running?');
  });
  if (response.ok || response.status === 304) return response;
  if (response.status === 401) signOut();
  throw new Error((await readErrorLines(response)).join('\n'));
}
