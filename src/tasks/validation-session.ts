import { Session, type SessionOptions } from '../tensor/session.js';
import type { Tensor } from '../tensor/tensor.js';
import { liveTensors, type TrainingJob } from './job.js';

type Options = SessionOptions & Pick<TrainingJob, 'trainables' | 'statistics' | 'substitute'>;

/**
 * Runs `outputs` on a job's present weights. It is compiled when first run, by which time a resumed
 * run has its frozen weights back.
 */
export function validationSession<Name extends string>(
  outputs: Readonly<Record<Name, Tensor>>,
  { substitute, threads, ...changing }: Options,
): Pick<Session<Name>, 'run' | 'close'> {
  let session: Session<Name> | undefined;
  return {
    async run(feeds, options) {
      session ??= await Session.compile(outputs, {
        live: liveTensors(changing),
        substitute,
        threads,
      });
      return session.run(feeds, options);
    },
    close: async () => session?.close(),
  };
}
