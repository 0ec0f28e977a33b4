// Tells whether a compiler's output is up to date. The compiler lists the files that it reads, and a
// stamp beside the output holds that list, with a hash of the files and of the recipe: the compiler
// and its flags, as text.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { sha256 } from '../../runtime/pack/manifest';

export interface Stamp {
  hash: string;
  inputs: string[];
}

/** Makes a compiler print a make rule of the files that it reads, system headers aside. */
export const LIST_INPUTS = ['-w', '-MM', '-MT', 'x'];

/**
 * The flags with which to list the headers of a SYCL build's device pass and host pass, which may
 * differ. The second entry only imitates the host pass, because the real one would first compile
 * all of the device code.
 */
export const SYCL_PASSES = [
  ['-fsycl-device-only'],
  ['-fsycl-device-only', '-U__SYCL_DEVICE_ONLY__', '-U__SPIR__'],
];

/**
 * Makes the stamp of a source. `rules` are the make rules that the compiler printed for
 * `LIST_INPUTS`.
 */
export function stampOf(recipe: string, source: string, rules: string[]): Stamp {
  const inputs = [...new Set([source, ...rules.flatMap(filesOf)])];
  return { hash: hashOf(recipe, inputs), inputs };
}

export function writeStamp(path: string, stamp: Stamp): void {
  writeFileSync(path, JSON.stringify(stamp));
}

/** The stamp at `path`, unless there is none, or the recipe or an input has changed since. */
export function currentStamp(path: string, recipe: string): Stamp | undefined {
  try {
    const stamp = JSON.parse(readFileSync(path, 'utf8')) as Stamp;
    return hashOf(recipe, stamp.inputs) === stamp.hash ? stamp : undefined;
  } catch {
    return undefined;
  }
}

function hashOf(recipe: string, inputs: string[]): string {
  const contents = inputs.map((file) => sha256(readFileSync(file)));
  return sha256(JSON.stringify([recipe, inputs, contents])).slice(0, 16);
}

/** The files of a make rule, in which a space is `\ `, a hash `\#` and a dollar `$$`. */
function filesOf(rule: string): string[] {
  const words = rule.replaceAll('\\\n', ' ').match(/(?:\\.|\S)+/g) ?? [];
  const files = words.map((word) => word.replace(/\\([ #])|\$(\$)/g, '$1$2'));
  return files.filter((file) => existsSync(file));
}
