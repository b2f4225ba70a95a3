// Both ends of a child process that lives no longer than the server.
import { fork, type ChildProcess } from 'node:child_process';
import { packagePath } from '../system/files.js';

/** `script` is a path in server/. A child cannot run TypeScript, so it is always the built file. */
export function startChild(script: string): ChildProcess {
  const child = fork(packagePath(`dist/server/${script}`), {
    serialization: 'advanced',
    execArgv: [],
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  // A message may be on its way when the child dies. Its end is dealt with on `close`.
  return child.on('error', () => undefined);
}

/** Resolves with what ended the child, once all its messages have been heard. */
export function endOf(child: ChildProcess): Promise<string> {
  return new Promise((resolve) =>
    child.once('close', (code, signal) => resolve(signal ?? `exit code ${code}`)),
  );
}

/** For the child to call. Ctrl+C reaches it too, but the server decides when its work is done. */
export function followParent(): void {
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);
  // `exit` would wait for the threads that are in native code.
  const end = (): boolean => process.kill(process.pid, 'SIGKILL');
  process.on('disconnect', end);
  if (!process.connected) end();
}

/** For the child to call. A parent that has gone is no fault. */
export function tellParent(message: object): void {
  process.send?.(message, () => undefined);
}
