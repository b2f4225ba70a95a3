import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, copyFile, mkdir, readFile, rename, symlink } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { writeAtomically } from '../system/atomic-write.js';
import type { RemoteFile } from './hub-client.js';

const COMMIT = /^[0-9a-f]{40}$/;

/**
 * One repository's folder in the cache that Python's `huggingface_hub` also uses: contents in
 * `blobs/<etag>`, links to them in `snapshots/<commit>/`, and branches in `refs/`.
 */
export class HubCache {
  private readonly folder: string;

  constructor(root: string, repo: string) {
    this.folder = resolve(root, `models--${repo.replace('/', '--')}`);
  }

  snapshot(commit: string): string {
    return join(this.folder, 'snapshots', commit);
  }

  has(commit: string, name: string): boolean {
    return existsSync(join(this.snapshot(commit), name));
  }

  /** Whether the Hub has said that this commit lacks the file. */
  isAbsent(commit: string, name: string): boolean {
    return existsSync(join(this.folder, '.no_exist', commit, name));
  }

  async markAbsent(commit: string, name: string): Promise<void> {
    await writeAtomically(join(this.folder, '.no_exist', commit, name), '');
  }

  async commitOf(revision: string): Promise<string | undefined> {
    if (COMMIT.test(revision)) return revision;
    const text = await readFile(join(this.folder, 'refs', revision), 'utf8').catch(() => '');
    return COMMIT.test(text.trim()) ? text.trim() : undefined;
  }

  async setCommit(revision: string, commit: string): Promise<void> {
    if (revision !== commit) await writeAtomically(join(this.folder, 'refs', revision), commit);
  }

  /** `contents` is read only if no other commit has brought the same bytes. */
  async add(file: RemoteFile, contents: AsyncIterable<Uint8Array>): Promise<void> {
    if (this.has(file.commit, file.name)) return;
    const blob = join(this.folder, 'blobs', file.etag);
    if (!existsSync(blob)) await writeAtomically(blob, contents);

    const pointer = join(this.snapshot(file.commit), file.name);
    const partial = `${pointer}.${randomUUID()}.partial`;
    await mkdir(dirname(pointer), { recursive: true });
    // Windows allows symbolic links only in developer mode, and some disks have no links at all.
    await symlink(relative(dirname(pointer), blob), partial)
      .catch(() => link(blob, partial))
      .catch(() => copyFile(blob, partial));
    await rename(partial, pointer);
  }
}
