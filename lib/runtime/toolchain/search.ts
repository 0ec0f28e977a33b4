import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

/** The folders of a variable such as PATH. */
export function pathList(variable: string): string[] {
  return (process.env[variable] ?? '').split(delimiter).filter(Boolean);
}

/** The value of a variable such as PATH with `folders` put first. */
export function prepended(variable: string, folders: string[]): string {
  return [...new Set([...folders, ...pathList(variable)])].join(delimiter);
}

export function findFile(name: string, folders: string[]): string | undefined {
  return folders.map((folder) => resolve(folder, name)).find((path) => existsSync(path));
}

export function findProgram(name: string, folders = pathList('PATH')): string | undefined {
  return folders.map((folder) => resolve(folder, name)).find(isProgram);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
