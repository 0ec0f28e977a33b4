import { loadInstalled } from './installed';

export = loadInstalled('./dist/index.js');
