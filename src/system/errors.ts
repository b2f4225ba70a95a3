/** A fault in what the user gave us. Its message is one line, shown without a stack trace. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}

/** A wrong command, flag or option, found before any work starts. */
export class UsageError extends InputError {
  override readonly name: string = 'UsageError';
}

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: 'no such file or folder',
  EACCES: 'permission denied',
  EISDIR: 'it is a folder, not a file',
  ENOTDIR: 'a part of the path is a file, not a folder',
  ENOSPC: 'the disk is full',
};

/** The code of a Node system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

/** Why something failed, in one line. */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return SYSTEM_CAUSES[codeOf(error) ?? ''] ?? message.trim().split('\n')[0];
}
