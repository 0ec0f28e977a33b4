import { loadArrowEntry } from './installed';

// eslint-disable-next-line @typescript-eslint/no-require-imports
export = loadArrowEntry(() => require('apache-arrow'));
