// Finds the copy of apache-arrow that made an operand. A copy knows only its own classes: given a
// table of another, `tableToIPC` writes no rows and reports nothing.

import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Arrow from 'apache-arrow';
import { typeError } from '../core/arguments';
import { firstSourceLine, withStackLimit } from '../core/call-site';

export type Library = typeof Arrow;
export type Classes = Pick<Library, 'Data' | 'Vector'>;
export type Loader = () => Library | Promise<Library>;

const known = new WeakMap<object, Promise<Library>>();
const candidates: Loader[] = [];

// eslint-disable-next-line @typescript-eslint/no-require-imports
const required = (name: string): Library => require(name) as Library;

export const requiredLibrary = (): Library => required('apache-arrow');

/** Makes a copy known that may have no file of its own, such as one inside a bundle. */
export function addCandidate(load: Loader): void {
  // The latest comes first, so that a bundle does not load the installed copy in vain.
  candidates.unshift(load);
}

/** No class of Arrow's leads to the others, but the stack of an error names the file it is in. */
function fileOf(Data: new () => unknown): string {
  try {
    withStackLimit(1, () => new Data());
  } catch (error) {
    return firstSourceLine(String((error as Error).stack).split('\n')).file;
  }
  return '';
}

async function find(Data: new () => unknown): Promise<Library> {
  const file = fileOf(Data);
  const entry = join(dirname(file), 'Arrow.node');
  const beside: Loader[] = [
    () => required(`${entry}.js`),
    () => import(pathToFileURL(`${entry}.mjs`).href) as Promise<Library>,
  ];
  const loaders: Loader[] = [
    ...(/\btype\.(?:m?js|ts)$/.test(file) ? beside.slice(file.endsWith('.mjs') ? 1 : 0) : []),
    ...candidates,
    () => import('apache-arrow'),
  ];
  for (const load of loaders) {
    const library = await Promise.resolve()
      .then(load)
      .catch(() => undefined);
    if (library && Object.is(library.Data, Data)) return library;
  }
  known.delete(Data);
  throw typeError(
    `safe-sycl/arrow cannot make a result with the operand's copy of apache-arrow, in ${file}. ` +
      "Mark 'apache-arrow' as external in the bundler, or load it in the same way as 'safe-sycl/arrow'",
  );
}

/** The copy that made `chunk`. With no chunk, it is the one that `require` finds. */
export function libraryOf(chunk: Arrow.Data | undefined): Library | Promise<Library> {
  if (!chunk) return requiredLibrary();
  const Data = chunk.constructor as new () => unknown;
  let library = known.get(Data);
  if (!library) known.set(Data, (library = find(Data)));
  return library;
}

/** The classes that a vector was made with. Undefined for anything that only looks like one. */
export function classesOf(given: object): Classes | undefined {
  // A memoized vector is of a subclass whose constructor takes something else.
  const vector = (given as Partial<Arrow.Vector>).unmemoize?.();
  return vector && ({ Vector: vector.constructor, Data: vector.data[0].constructor } as Classes);
}
