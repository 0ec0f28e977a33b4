'use strict';

// What TypeScript and C++ must agree on is stated in one of them, and written out here for the other.

const fs = require('node:fs');
const path = require('node:path');
const { ELEMENT_TYPES } = require('../lib/core/element-types.ts');
const { POLICIES, ROUNDINGS, RULES } = require('../lib/core/operations.ts');

const FORMAT = 'native/engine/format.hpp';
const OPCODES = 'native/engine/opcodes.hpp';
const CODES = 'native/host/text/values/codes.hpp';

const camel = (name) => name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());

/** A header's text, without its comments. */
const read = (header) =>
  fs.readFileSync(path.join(__dirname, '..', header), 'utf8').replace(/\/\/.*|\/\*[^]*?\*\//g, '');

/** The rows of one of the tables of opcodes. A line that ends in a backslash continues the table. */
function rowsOf(table) {
  const [body] = read(OPCODES).match(new RegExp(`#define ${table}\\(X\\)(.*\\\\\\n)*.*`));
  return [...body.matchAll(/X\((\w+), \d, \d, ([^,)]+)/g)].map(([, name, properties]) => ({
    name,
    properties: properties.match(/\w+/g),
  }));
}

/** The numbers of the opcodes, and the sets of them that TypeScript needs. */
function opcodeDeclarations() {
  const totals = rowsOf('SAFE_SYCL_TOTALS');
  const all = [...rowsOf('SAFE_SYCL_OPCODES'), ...totals];
  const set = (name, rows) =>
    `export const ${name}: ReadonlySet<string> = new Set(${JSON.stringify(rows.map((row) => row.name))});`;
  return [
    `export const Op = { ${all.map(({ name }, i) => `${name}: ${i}`).join()} } as const;`,
    set('TOTAL_OPS', totals),
    set(
      'SEQUENTIAL_OPS',
      all.filter(({ properties }) => properties.includes('sequential')),
    ),
  ];
}

const matches = (pattern, text) => [...text.matchAll(pattern)].map((match) => match.slice(1));

/** A header's constants and enums, as TypeScript. */
function constantsAndEnums(source) {
  const constants = matches(/constexpr \S+ (\w+) = (-?\d+);/g, source).map(
    ([name, value]) => `export const ${name.toUpperCase()} = ${value};`,
  );
  const enums = matches(/enum class (\w+) : \S+ \{([^}]*)\}/g, source).map(([name, body]) => {
    const members = matches(/(\w+)(?: = (\d+))?,/g, body).map(([key, n], i) => `${key}: ${n ?? i}`);
    return `export const ${name} = { ${members.join()} } as const;`;
  });
  return [constants.join('\n'), enums];
}

/** The numbers by which the reader of values is told things, and answers. */
function codesModule() {
  const notice = `// Made from ${CODES} by \`npm run generate\`.\n// Do not edit.`;
  return [notice, ...constantsAndEnums(read(CODES)).flat()].join('\n\n');
}

/** The opcodes, and the constants, enums and structs of the format, as TypeScript. */
function formatModule() {
  const source = read(FORMAT);
  const [constants, enums] = constantsAndEnums(source);
  const structs = matches(/struct (\w+) \{([^}]*)\}/g, source).map(([name, body]) => {
    // An enum's default is its first member.
    const fields = matches(/(\w+) = (\S+);/g, body).map(([field, value]) => [
      camel(field),
      value.includes('::') ? 0 : value.toUpperCase(),
    ]);
    const writes = fields.map(([field], i) => `to[at + ${i}] = record.${field};`);
    return `export interface ${name} { ${fields.map(([field]) => `${field}: number;`).join('')} }

      export const new${name} = (): ${name} => ({ ${fields.map((pair) => pair.join(':')).join()} });

      export const ${name.replace(/\B[A-Z]/g, '_$&').toUpperCase()}_SIZE = ${fields.length};

      export function write${name}(to: Float64Array, at: number, record: ${name}): number {
        ${writes.join('')}
        return at + ${fields.length};
      }`;
  });
  const notice = `// Made from ${FORMAT} and ${OPCODES} by \`npm run generate\`.\n// Do not edit.`;
  return [notice, constants, ...opcodeDeclarations(), ...enums, ...structs].join('\n\n');
}

const typeSet = (types = []) =>
  `0x${types.reduce((set, type) => set | (1 << ELEMENT_TYPES.indexOf(type)), 0).toString(16)}`;

function ruleRow([name, { types, tuned, policies, operands }]) {
  const rule = name.replace(/^(convert\w*)_to_(\w+)/, '$1<raw::$2>');
  const slots = operands.map((slot) => (slot === 'T' ? 'Same' : `raw::${slot}`));
  const facts = [`rules::${rule}`, typeSet(types), typeSet(tuned), Boolean(policies), ...slots];
  return `  X(${name}, ${facts.join(', ')})`;
}

/** The element types, policies and rules, as C++. */
function operationsHeader() {
  const asserts = ROUNDINGS.map(
    (name, i) => `static_assert(static_cast<int>(safe_numbers::rounding::${name}) == ${i});`,
  );
  return `// Made from lib/core/operations.ts by \`npm run generate\`. Do not edit.
// clang-format off
#pragma once

#include <cstddef>
#include <cstdint>
#include <safe_numbers/rounding.hpp>

// X(name, rule, its types, those with a lean kernel, whether it has policies, operands...). A set of
// types has a bit for each Type, and \`Same\` is the type that the rule is applied at.
#define SAFE_SYCL_RULES(X) \\
${[...RULES].map(ruleRow).join(' \\\n')}

#define SAFE_SYCL_TYPES(X) ${ELEMENT_TYPES.map((type) => `X(${type})`).join(' ')}

namespace safe_sycl::engine {

enum class Type : std::int64_t { ${ELEMENT_TYPES.join(', ')} };
enum class Policy : std::int64_t { ${POLICIES.join(', ')} };

inline constexpr std::size_t type_count = ${ELEMENT_TYPES.length};
inline constexpr std::size_t policy_count = ${POLICIES.length};
inline constexpr std::size_t rounding_count = ${ROUNDINGS.length};

${asserts.join('\n')}

}  // namespace safe_sycl::engine
`;
}

module.exports = { codesModule, formatModule, operationsHeader };
