// Reading a request, and answering it with what a worker yields.
import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { z } from 'zod';
import { causeOf } from '../system/errors.js';
import { parseWith } from '../system/files.js';
import { JSON_LINES } from './analyze-query.js';
import { Refusal } from './refusal.js';

export interface Env {
  Bindings: HttpBindings;
}
export type Exchange = Context<Env>;

export const PASSWORD_HEADER = 'X-PDF-Password';
const MOST_JSON_BYTES = 20e6;
/** Longer than any page may take, so only a client that has stopped reading meets it. */
const STALL_MS = 600_000;

/** Aborts when the client has gone, or the answer is sent. */
export function departureOf({ env: { outgoing } }: Exchange): AbortSignal {
  const controller = new AbortController();
  if (outgoing.destroyed) controller.abort();
  outgoing.once('close', () => controller.abort());
  return controller.signal;
}

function checkLength(bytes: number, limit: number): void {
  if (bytes <= limit) return;
  throw new Refusal(413, `it is over this server's limit of ${limit / 1e6} MB: split it`);
}

function checkHeaders(c: Exchange, limit: number): void {
  checkLength(Number(c.req.header('Content-Length') ?? 0), limit);
  if (c.req.header('Content-Type')?.startsWith('multipart/'))
    throw new Refusal(415, 'send the file itself as the body, as curl --data-binary @FILE does');
}

/** Gives what reads the body, for when the request is admitted. A hopeless one is refused now. */
export function bodyReader(c: Exchange, limit: number): () => Promise<Buffer> {
  checkHeaders(c, limit);
  return () => readBody(c, limit);
}

async function readBody({ env: { incoming, outgoing } }: Exchange, limit: number): Promise<Buffer> {
  if (incoming.headers.expect) outgoing.writeContinue();
  const chunks: Buffer[] = [];
  let length = 0;
  // The connection must outlive a refusal, to carry it.
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    checkLength((length += (chunk as Buffer).length), limit);
    chunks.push(chunk as Buffer);
  }
  return Buffer.concat(chunks);
}

/** A repeated parameter is a list, as one with commas is. */
export function readQuery<T>(c: Exchange, schema: z.ZodType<T>): T {
  const entries = Object.entries(c.req.queries()).map(([name, values]) => [name, values.join()]);
  try {
    return parseWith(schema, Object.fromEntries(entries), 'the query');
  } catch (error) {
    throw new Refusal(400, causeOf(error));
  }
}

export async function readJsonBody<T>(c: Exchange, schema: z.ZodType<T>): Promise<T> {
  const text = (await bodyReader(c, MOST_JSON_BYTES)()).toString();
  try {
    return parseWith(schema, JSON.parse(text), 'the body');
  } catch (error) {
    throw new Refusal(400, causeOf(error));
  }
}

export function passwordOf(c: Exchange): string | undefined {
  const encoded = c.req.header(PASSWORD_HEADER);
  try {
    return encoded && decodeURIComponent(encoded);
  } catch {
    throw new Refusal(400, `${PASSWORD_HEADER}: percent-encode it, with %25 for a %`);
  }
}

export async function joined(chunks: AsyncIterable<Uint8Array>): Promise<Buffer<ArrayBuffer>> {
  const all: Uint8Array[] = [];
  for await (const chunk of chunks) all.push(chunk);
  return Buffer.concat(all);
}

export function answerWith(c: Exchange, type: string, bytes: Buffer<ArrayBuffer>): Response {
  const charset = type.startsWith('text/') ? '; charset=utf-8' : '';
  return c.body(bytes, 200, { 'Content-Type': type + charset });
}

/** A failure before the first line gets its status. A later one becomes the last line. */
export async function answerInLines(
  c: Exchange,
  lines: AsyncGenerator<Uint8Array, void>,
): Promise<Response> {
  let first: IteratorResult<Uint8Array, void> | undefined = await lines.next();
  const departure = departureOf(c);
  if (departure.aborted) await lines.return();
  departure.addEventListener('abort', () => void lines.return());
  c.env.outgoing.setTimeout(STALL_MS);
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const line = (first ? Promise.resolve(first) : lines.next()).catch((error: unknown) => ({
        done: false as const,
        value: Buffer.from(`${JSON.stringify({ error: causeOf(error) })}\n`),
      }));
      first = undefined;
      const { done, value } = await line;
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
  return c.body(body, 200, { 'Content-Type': JSON_LINES });
}
