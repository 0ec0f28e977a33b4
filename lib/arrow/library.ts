// Finds the copy of apache-arrow that made an operand. Its visitors know only its own classes, so a
// result that mixed two copies could be neither iterated nor written.

import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Arrow from 'apache-arrow';
import { firstSourceLine, withStackLimit } from '../core/call-site';

export type Library = typeof Arrow;
export type Classes = Pick<Library, 'Data' | 'Vector'>;
type Loader = () => Library | Promise<Library>;

const known = new WeakMap<object, Promise<Library>>();

// eslint-disable-next-line @typescript-eslint/no-require-imports
const required = (name: string): Library => require(name) as Library;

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
    () => required('apache-arrow'),
    () => import('apache-arrow'),
  ];
  for (const load of loaders) {
    const library = await Promise.resolve()
      .then(load)
      .catch(() => undefined);
    if (library && Object.is(library.Data, Data)) return library;
  }
  // A copy inside a bundle cannot be reached. A result wholly from another can still be read.
  return required('apache-arrow');
}

/** With no chunk, the copy that `require` finds. */
export function libraryOf(chunk: Arrow.Data | undefined): Library | Promise<Library> {
  if (!chunk) return required('apache-arrow');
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
