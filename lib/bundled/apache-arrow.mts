// A bundler resolves this import as it does the program's own, so both get the same copy.
export * as arrow from 'apache-arrow';
