import { resolve } from 'node:path';

/** The folder of the compiled TypeScript. */
export const CODE_ROOT = resolve(__dirname, '..');
export const PACKAGE_ROOT = resolve(CODE_ROOT, '..');
