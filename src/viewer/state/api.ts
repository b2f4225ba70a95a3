// Requests to the server. Paths are relative, so that a proxy may serve the viewer under a prefix.
import { signal } from '@preact/signals';

const TOKEN_KEY = 'pagewise-token';
const TRIES_WHILE_BUSY = 10;

export class ApiError extends Error {
  /** `status` is 0 if there was no answer. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const needsToken = signal(false);
export const hasToken = (): boolean => sessionStorage.getItem(TOKEN_KEY) !== null;
export const setToken = (token: string): void => sessionStorage.setItem(TOKEN_KEY, token);

export interface Call {
  method?: 'POST' | 'PUT' | 'DELETE';
  body?: Blob | object;
  password?: string;
  signal?: AbortSignal;
}

function unanswered(): never {
  throw new ApiError(0, 'the server does not answer: is “pagewise serve” still running?');
}

export async function request(path: string, call: Call = {}): Promise<Response> {
  const { body, method = body ? 'POST' : 'GET', password, signal } = call;
  const headers = new Headers();
  if (hasToken()) headers.set('Authorization', `Bearer ${sessionStorage.getItem(TOKEN_KEY)}`);
  if (password) headers.set('X-PDF-Password', encodeURIComponent(password));
  const init = {
    method,
    headers,
    signal,
    body: body instanceof Blob ? body : JSON.stringify(body),
  };
  for (let tries = 1; ; tries++) {
    const response = await fetch(path, init).catch(unanswered);
    if (response.ok) return response;
    const wait = Number(response.headers.get('Retry-After'));
    if (wait > 0 && tries < TRIES_WHILE_BUSY) {
      await new Promise((resolve) => setTimeout(resolve, 1000 * wait));
      continue;
    }
    if (response.status === 401) needsToken.value = true;
    const { error } = (await response.json().catch(() => ({}))) as { error?: string };
    throw new ApiError(response.status, error ?? `the server answered ${response.status}`);
  }
}

export async function requestJson<T>(path: string, call?: Call): Promise<T> {
  return (await request(path, call)).json() as Promise<T>;
}

/** The objects of an answer in JSON lines, as they come. */
export async function* requestLines<T>(path: string, call: Call): AsyncGenerator<T, void> {
  const { body } = await request(path, call);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  while (reader) {
    const { done, value } = await reader.read().catch(unanswered);
    if (done) return;
    const lines = (rest + value).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) {
      const item = JSON.parse(line) as { error?: string };
      if (item.error) throw new ApiError(500, item.error);
      yield item as T;
    }
  }
}
