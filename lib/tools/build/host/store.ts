import * as fs from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../../runtime/pack/manifest';
import { FMA, LOOPS } from './common';

/** Keeps files between builds, under a hash of what they are made from. */
export class Store {
  private readonly made = new Map<string, Promise<string>>();
  /** What makes the files, this folder's own code included. */
  private readonly recipe = [LOOPS, FMA]
    .concat(fs.readdirSync(__dirname).map((file) => join(__dirname, file)))
    .map((file) => sha256(fs.readFileSync(file)));

  constructor(private readonly folder: string) {
    fs.mkdirSync(folder, { recursive: true });
  }

  /**
   * Resolves to a file's path. The last part of `key` is its extension. `make` writes the file, and
   * gives what `${path}.json` is to hold.
   */
  file(key: string[], make: (path: string) => Promise<unknown>): Promise<string> {
    const stem = sha256(JSON.stringify([this.recipe, key])).slice(0, 32);
    const path = join(this.folder, `${stem}.${key.at(-1)}`);
    const fetch = async (): Promise<string> => {
      if (fs.existsSync(`${path}.json`)) return path;
      fs.writeFileSync(`${path}.new`, JSON.stringify((await make(path)) ?? null));
      fs.renameSync(`${path}.new`, `${path}.json`);
      return path;
    };
    if (!this.made.has(stem)) this.made.set(stem, fetch());
    return this.made.get(stem) as Promise<string>;
  }

  dropUnused(): void {
    for (const file of fs.readdirSync(this.folder)) {
      if (!this.made.has(file.split('.')[0])) fs.rmSync(join(this.folder, file));
    }
  }
}
