/** How far a long job has come. The library reports it; the command line draws it. */
export interface Progress {
  /** What is being done. A new title starts a new bar. */
  title: string;
  done: number;
  total: number;
  /** The latest figures, such as the loss. */
  detail?: string;
}

export type ProgressListener = (progress: Progress) => void;
