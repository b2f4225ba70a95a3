import { z } from 'zod';

export const refusalSchema = z.strictObject({
  error: z.string().describe('The cause, and what to do about it.'),
});

export type RefusalStatus = 400 | 401 | 403 | 404 | 405 | 409 | 413 | 415 | 422 | 500 | 503;

/** Why a request gets no result. Its message is for the client. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly status: RefusalStatus,
    message: string,
  ) {
    super(message);
  }
}
