import { type FileHandle, open } from 'node:fs/promises';
import { causeOf, codeOf, InputError } from '../system/errors.js';

/** One `read` call takes less than 2 GiB. */
const READ_BYTES = 2 ** 30;

/** A file read by position. Every range is checked against its size before memory is taken. */
export class BinaryFile {
  private constructor(
    private readonly handle: FileHandle,
    readonly size: number,
  ) {}

  /** Lends the file to `use`, and puts its path before the message of any fault in it. */
  static async with<T>(path: string, use: (file: BinaryFile) => Promise<T>): Promise<T> {
    let handle: FileHandle | undefined;
    try {
      handle = await open(path);
      return await use(new BinaryFile(handle, (await handle.stat()).size));
    } catch (error) {
      if (!(error instanceof InputError) && !codeOf(error)) throw error;
      throw new InputError(`${path}: ${causeOf(error)}`, { cause: error });
    } finally {
      await handle?.close();
    }
  }

  /** The bytes have an `ArrayBuffer` to themselves, so any typed array can view them. */
  async read(start: number, length: number): Promise<Buffer<ArrayBuffer>> {
    this.checkRange(start, length);
    const bytes = Buffer.allocUnsafeSlow(length);
    for (let done = 0; done < length;) {
      const part = bytes.subarray(done, Math.min(length, done + READ_BYTES));
      const { bytesRead } = await this.handle.read(part, 0, part.length, start + done);
      if (bytesRead === 0) throw new InputError('the file shrank while it was read; try again');
      done += bytesRead;
    }
    return bytes;
  }

  checkRange(start: number, length: number): void {
    if (start + length <= this.size) return;
    throw new InputError(
      `the file is cut off (it has ${this.size} bytes of at least ${start + length}); download or copy it again`,
    );
  }

  /** A clone made without Git LFS has short text files where the weights should be. */
  async refusePlaceholder(): Promise<void> {
    if (this.size === 0) throw new InputError('the file is empty; download or copy it again');
    const head = await this.read(0, Math.min(this.size, 32));
    if (head.toString('latin1').startsWith('version https://git-lfs')) {
      throw new InputError('it is a Git LFS pointer, not the weights; run `git lfs pull`');
    }
  }
}
