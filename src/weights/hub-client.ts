import { createHash } from 'node:crypto';
import { causeOf, InputError } from '../system/errors.js';
import type { HubSettings } from './hub-settings.js';

const MAX_REDIRECTS = 8;
/** How long the Hub may stay silent, before an answer or within one. */
const SILENCE_MS = 30_000;
const SHA256 = /^[0-9a-f]{64}$/;

/** A file at one commit, as the Hub describes it. */
export interface RemoteFile {
  name: string;
  commit: string;
  /** Names the contents: a SHA-256 for large files, a Git hash for small ones. */
  etag: string;
  size?: number;
}

/** The requests that fetch files of one model repository. */
export class HubClient {
  constructor(
    private readonly repo: string,
    private readonly settings: HubSettings,
  ) {}

  /** Gives `undefined` if the repository and the revision exist but the file does not. */
  async describe(revision: string, name: string): Promise<RemoteFile | undefined> {
    const signal = AbortSignal.timeout(SILENCE_MS);
    const { status, headers } = await this.request('HEAD', revision, name, signal);
    const code = headers.get('x-error-code');
    if (status === 404 && code !== 'RepoNotFound' && code !== 'RevisionNotFound') return undefined;
    if (status >= 400) throw this.refusal(status, code, revision);

    const commit = headers.get('x-repo-commit') ?? '';
    const tag = headers.get('x-linked-etag') ?? headers.get('etag') ?? '';
    const etag = tag.replace(/^W\//, '').replaceAll('"', '');
    // Both become file names.
    if (!/^[0-9a-f]{40}$/.test(commit) || !/^[\w-]{1,128}$/.test(etag)) {
      throw new InputError(
        `${this.settings.endpoint} does not answer like the Hugging Face Hub; check HF_ENDPOINT and any proxy`,
      );
    }
    const size =
      headers.get('x-linked-size') ?? (status === 200 ? headers.get('content-length') : null);
    return { name, commit, etag, size: Number(size) || undefined };
  }

  /** Yields the file's bytes, and throws at the end unless they are all there and right. */
  async *download(file: RemoteFile, onBytes?: (done: number) => void): AsyncIterable<Uint8Array> {
    const abort = new AbortController();
    const silence = setTimeout(() => abort.abort(new Error('it stalled')), SILENCE_MS);
    const hash = createHash('sha256');
    let done = 0;
    try {
      const { status, headers, body } = await this.request(
        'GET',
        file.commit,
        file.name,
        abort.signal,
      );
      if (status !== 200) throw this.refusal(status, headers.get('x-error-code'), file.commit);
      for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
        silence.refresh();
        hash.update(chunk);
        done += chunk.length;
        onBytes?.(done);
        yield chunk;
      }
      if (done !== (file.size ?? done)) throw new Error(`${done} of ${file.size} bytes came`);
      if (SHA256.test(file.etag) && hash.digest('hex') !== file.etag) {
        throw new Error('its checksum is wrong');
      }
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new InputError(
        `the download of ${file.name} broke (${networkCause(error)}); try again`,
      );
    } finally {
      clearTimeout(silence);
      abort.abort();
    }
  }

  /**
   * Follows redirects by hand: the token goes to the Hub's own origin alone, and a large file is
   * described by the redirect to its storage host, not by that host.
   */
  private async request(
    method: 'HEAD' | 'GET',
    revision: string,
    name: string,
    signal: AbortSignal,
  ): Promise<Response> {
    const { endpoint, token } = this.settings;
    const path = [revision, ...name.split('/')].map(encodeURIComponent).join('/');
    let url = new URL(`${endpoint}/${this.repo}/resolve/${path}`);
    const { origin } = url;
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const headers = new Headers({ 'accept-encoding': 'identity', 'user-agent': 'pagewise' });
      if (token && url.origin === origin) headers.set('authorization', `Bearer ${token}`);
      const response = await fetch(url, { method, headers, signal, redirect: 'manual' }).catch(
        (error: unknown) => {
          throw new InputError(
            `cannot reach ${url.origin} (${networkCause(error)}); check the network, or download the model elsewhere and give its path`,
          );
        },
      );
      const location = response.headers.get('location');
      if (!location || response.status < 300 || response.status >= 400) return response;
      url = new URL(location, url);
      if (method === 'HEAD' && url.origin !== origin && response.headers.has('x-repo-commit')) {
        return response;
      }
      await response.body?.cancel();
    }
    throw new InputError(`${endpoint} redirects without end; check HF_ENDPOINT and any proxy`);
  }

  private refusal(status: number, code: string | null, revision: string): InputError {
    const { endpoint, token } = this.settings;
    let cause = `the Hub answered ${status}; try again later`;
    if (code === 'RevisionNotFound') {
      cause = `the model has no revision "${revision}"; name a branch, a tag or a commit`;
    } else if (code === 'GatedRepo' || status === 403) {
      cause = `the Hub refused access (${status}); ask for it at ${endpoint}/${this.repo} and set HF_TOKEN`;
    } else if (status === 401 && token && code !== 'RepoNotFound') {
      cause = 'the Hub refused the token (401); set HF_TOKEN to a valid one';
    } else if (status === 401 || status === 404) {
      cause = `no such path here and no such model on the Hub (${status}); check the name, or set HF_TOKEN if it is private`;
    }
    return new InputError(cause);
  }
}

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
function networkCause(error: unknown): string {
  return (error instanceof Error && error.cause ? causeOf(error.cause) : '') || causeOf(error);
}
