'use strict';

const js = require('@eslint/js');
const { defineConfig, globalIgnores } = require('eslint/config');
const globals = require('globals');
const typescript = require('typescript-eslint');

module.exports = defineConfig(
  globalIgnores(['build/', 'coverage/', 'dist/', 'prebuilds/']),
  {
    files: ['lib/**/*.ts'],
    extends: [js.configs.recommended, typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: __dirname } },
    // `arguments` lets a function refuse extra ones without declaring them.
    rules: { eqeqeq: 'error', 'prefer-rest-params': 'off' },
  },
  {
    files: ['**/*.js'],
    extends: [js.configs.recommended],
    languageOptions: { sourceType: 'commonjs', globals: globals.node },
    rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
  { files: ['test/**/*.js'], languageOptions: { globals: globals.jest } },
);
