'use strict';

/** The folders of lib/, from the top down. Each may import only those below it. */
const LAYERS = [
  'bundled',
  'tools',
  'arrow',
  'api',
  'csv',
  'execute',
  'streams',
  'runtime',
  'program',
  'columns',
  'text',
  'core',
];

const upwards = LAYERS.slice(1).map((layer, above) => ({
  name: `${layer}-imports-upwards`,
  severity: 'error',
  from: { path: `^lib/${layer}/` },
  to: { path: `^lib/(index\\.ts|(${LAYERS.slice(0, above + 1).join('|')})/)` },
}));

module.exports = {
  forbidden: [
    ...upwards,
    { name: 'circle', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'outside-the-layers',
      severity: 'error',
      from: {},
      to: { path: '^lib/', pathNot: `^lib/(index\\.ts|(${LAYERS.join('|')})/)` },
    },
    {
      name: 'main-entry-loads-too-much',
      comment: "require('safe-sycl') must load neither the tools nor apache-arrow.",
      severity: 'error',
      from: { path: '^lib/index\\.ts' },
      to: { path: '^lib/(tools|arrow)/' },
    },
    {
      name: 'program-is-pure',
      comment: 'Building a program needs no file, process or thread.',
      severity: 'error',
      from: { path: '^lib/program/' },
      to: { dependencyTypes: ['core'], pathNot: '^(node:)?(util|assert)' },
    },
  ],
  options: {
    // Imports of types count too, though the compiler erases them.
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    doNotFollow: { path: 'node_modules' },
  },
};
