import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { writeAtomically } from '../../system/atomic-write.js';
import { makePrivateFolder } from '../../system/cache.js';
import { causeOf, codeOf, InputError, UsageError } from '../../system/errors.js';
import { formatJson, parseWith, readJson } from '../../system/files.js';
import type { Files } from './training-files.js';

const MARK = 'pagewise.json';
const FORMAT_VERSION = 1;
const markSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION, 'a newer Pagewise wrote this folder: upgrade'),
});

/** The folder of corrections and runs. It is made at the first save. */
export class Folder {
  private constructor(readonly root: string) {}

  /** Files here get replaced and removed, so a folder with other things in it is refused. */
  static async open(root: string): Promise<Folder> {
    const folder = new Folder(root);
    const names = (await folder.list('.')).filter((name) => !name.startsWith('.'));
    if (names.includes(MARK)) await folder.read(MARK, markSchema);
    else if (names.some((name) => !name.startsWith(MARK)))
      throw new UsageError(`${root}: it holds other files: give --corrections a new folder`);
    return folder;
  }

  path(name: string): string {
    return join(this.root, name);
  }

  has(name: string): boolean {
    return existsSync(this.path(name));
  }

  list(name: string): Promise<string[]> {
    return readdir(this.path(name)).catch((error: unknown) => {
      if (codeOf(error) === 'ENOENT') return [];
      throw new InputError(`${this.path(name)}: ${causeOf(error)}`);
    });
  }

  async read<T>(name: string, schema: z.ZodType<T>): Promise<T> {
    return parseWith(schema, await readJson(this.path(name)), this.path(name));
  }

  async write(name: string, contents: string | Uint8Array): Promise<void> {
    if (!this.has(MARK)) {
      await makePrivateFolder(this.root);
      await writeAtomically(this.path(MARK), formatJson({ formatVersion: FORMAT_VERSION }));
    }
    await writeAtomically(this.path(name), contents);
  }

  remove(name: string): Promise<void> {
    return rm(this.path(name), { recursive: true, force: true });
  }

  /** Touches only the files that differ. */
  async match(files: Files): Promise<void> {
    for (const [name, contents] of Object.entries(files)) {
      const present = await readFile(this.path(name), 'utf8').catch(() => undefined);
      if (present === contents) continue;
      await (contents === undefined ? this.remove(name) : this.write(name, contents));
    }
  }
}
