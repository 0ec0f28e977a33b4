'use strict';

// Checks that includes in native/ go down its layers, and never up or in a circle.

const fs = require('node:fs');
const path = require('node:path');

/**
 * The folders of native/. A file may include only from its own folder and from those listed after
 * it.
 */
const LAYERS = [
  'binding',
  'runtime',
  'device',
  'host',
  'backends',
  'platform',
  'kernels',
  'engine',
  'include',
];

const NODE_HEADERS = /^(napi|node_api|js_native_api|node|uv|v8)\.h$/;

const layerOf = (file) => LAYERS.indexOf(file.split('/')[0]);

/** A file's includes. `target` is relative to `native`, and missing for another project's header. */
function includesOf(native, file) {
  const text = fs.readFileSync(path.join(native, file), 'utf8');
  const folders = [path.dirname(file), 'include', 'kernels', '.'];
  return [...text.matchAll(/^\s*#\s*include\s*["<]([^">]+)[">]/gm)].map(([, name]) => ({
    name,
    target: folders
      .map((folder) => path.join(folder, name))
      .find((place) => fs.statSync(path.join(native, place), { throwIfNoEntry: false })?.isFile()),
  }));
}

function wrongDirections(file, includes) {
  if (layerOf(file) < 0) return [`${file} is in none of ${LAYERS.join(', ')}`];
  return includes.flatMap(({ name, target }) => {
    if (target && layerOf(target) < layerOf(file)) {
      return `${file} includes ${target}, which is above it`;
    }
    if (!target && NODE_HEADERS.test(name) && layerOf(file) > 0) {
      return `${file} includes ${name}, but only the binding may know of Node`;
    }
    return [];
  });
}

function circles(graph) {
  const found = [];
  const visited = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) {
      found.push(`a circle: ${[...trail.slice(trail.indexOf(file)), file].join(' > ')}`);
    } else if (!visited.has(file)) {
      visited.add(file);
      for (const { target } of graph.get(file) ?? []) if (target) visit(target, [...trail, file]);
    }
  };
  for (const file of graph.keys()) visit(file, []);
  return found;
}

/** One line for each fault under the folder `native`. */
function includeFaults(native) {
  const files = fs
    .readdirSync(native, { recursive: true })
    .filter((file) => /\.[ch]pp$/.test(file));
  const graph = new Map(files.sort().map((file) => [file, includesOf(native, file)]));
  return [...[...graph].flatMap((entry) => wrongDirections(...entry)), ...circles(graph)];
}

module.exports = { includeFaults };
