import { loadInstalled } from './installed';

export = loadInstalled('./dist/arrow/index.js');
