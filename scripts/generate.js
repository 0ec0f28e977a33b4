'use strict';

// Usage: node scripts/generate.js [--check]
// Writes the files that follow from the table of operations and from the program's format.
// With --check, fails if one is stale.

const fs = require('node:fs');
const path = require('node:path');
const prettier = require('prettier');
const ts = require('typescript');

const root = path.resolve(__dirname, '..');

// The table of operations is loaded from its TypeScript source, because tsc may fail until the
// generated files are up to date.
require.extensions['.ts'] = (module, file) => {
  const options = { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 };
  module._compile(ts.transpile(fs.readFileSync(file, 'utf8'), options), file);
};
const { FLOATS, SIGNED, UNSIGNED } = require('../lib/core/element-types.ts');
const { POLICIES, TABLE, typesUnder } = require('../lib/core/operations.ts');
const { codesModule, formatModule, operationsHeader } = require('./generate-engine');

const NOTICE = '// Made from lib/core/operations.ts by `npm run generate`. Do not edit.';

const TYPE_IMPORT =
  "import type { FloatType, SignedType, UnsignedType } from '../core/element-types';";

const FAMILIES = [
  ['UnsignedType', 'unsigned', UNSIGNED],
  ['SignedType', 'signed', SIGNED],
  ['FloatType', 'float', FLOATS],
];

/** The operations that also take decimals. Their decimal forms and methods are declared by hand. */
const ON_DECIMALS = 'add sub mul div mod neg abs mulDiv round eq ne lt le gt ge'.split(' ');

const ROUNDED_STYLES = { bounded: 'rounding', validity: 'rounding_validity' };

const POLICY_NOTES = {
  saturating: ['policy', 'Clamps to the limits of the type. A zero divisor still fails.'],
  wrapping: ['policy', 'Keeps the low bits. A zero divisor still fails.'],
  overflowing: ['overflowed', 'As `wrapping`, and marks the elements that wrapped.'],
  checked: ['validity', 'Never fails: an element with no result becomes null.'],
};

/**
 * Spells a list of types, using a family's name wherever the list has every type of that family.
 */
function spell(types, column, single) {
  return FAMILIES.flatMap((family) =>
    family[2].every((type) => types.includes(type))
      ? [family[column]]
      : family[2].filter((type) => types.includes(type)).map(single),
  );
}

function signature(
  { operands, result, rounds },
  types,
  style = result === 'bool' ? 'policy' : 'bounded',
) {
  const union = spell(types, 0, (type) => `'${type}'`).join(' | ');
  if (operands.length === 1) return `Unary<${union}, '${result}'>`;
  if (operands.length === 3)
    return `Ternary<${union}, '${rounds ? ROUNDED_STYLES[style] : style}'>`;
  if (operands[1] !== 'T') return `Counted<${union}, '${operands[1]}'>`;
  return `Binary<${union}, '${result}', '${style}'>`;
}

const publicRows = Object.entries(TABLE).filter(([, row]) => !row.internal && !row.formulaOnly);

function family(name, note, members) {
  const types = members.map(([key, type]) => `readonly ${key}: ${type};`).join('\n');
  const values = members.map(
    ([key, , row, policy]) => `${key}: define('${row}', '${policy}', '${name}.${key}')`,
  );
  return `/** ${note} */\nexport const ${name}: {\n${types}\n} = Object.freeze({\n${values.join()}\n});`;
}

/** The forms that an operation has for decimals, which lib/api/decimal-types.ts declares. */
function decimalForms(name, policy = 'throwing') {
  const has = ON_DECIMALS.includes(name) && (policy === 'throwing' || policy === 'checked');
  return has ? `DecimalForms<'${policy}'>['${name}'] & ` : '';
}

function catalogue() {
  const functions = publicRows.map(
    ([name, row]) =>
      `/** ${row.summary} */\nexport const ${name}: ${decimalForms(name)}${signature(row, row.types)} = define('${name}');`,
  );
  const policies = POLICIES.slice(1).map((policy) => {
    const [style, note] = POLICY_NOTES[policy];
    const rows = publicRows.filter(([, row]) => row.policies?.includes(policy));
    return family(
      policy,
      note,
      rows.map(([name, row]) => [
        name,
        decimalForms(name, policy) + signature(row, typesUnder(policy, row), style),
        name,
        policy,
      ]),
    );
  });
  const widened = [
    ['add', 'wideningAdd'],
    ['mul', 'wideningMul'],
  ].map(([key, name]) => [key, signature(TABLE[name], TABLE[name].types), name, 'throwing']);
  return [
    NOTICE,
    [
      TYPE_IMPORT,
      "import type { DecimalForms } from './decimal-types';",
      "import { define } from './elementwise';",
      "import type { Binary, Counted, Ternary, Unary } from './types';",
    ].join('\n'),
    ...functions,
    ...policies,
    family('widening', 'The exact result, in the type of twice the width.', widened),
  ].join('\n\n');
}

function methods() {
  const lines = publicRows
    .filter(([name]) => !ON_DECIMALS.includes(name))
    .map(([name, { operands, types, result, summary }]) => {
      const union = spell(types, 0, (type) => `'${type}'`).join(' | ');
      const counted = operands.length === 2 && operands[1] !== 'T';
      const shape = counted ? 'Counted' : ['Unary', 'Binary', 'Ternary'][operands.length - 1];
      const last = counted ? operands[1] : result;
      return `/** ${summary} */\n${name}: ['${shape}', ${union}, '${last}'];`;
    });
  return [
    NOTICE,
    TYPE_IMPORT,
    "/** Each method's shape, the types of `a`, and its result's type, or that of its count. */\n" +
      `export interface MethodTable {\n${lines.join('\n')}\n}`,
  ].join('\n\n');
}

function reference() {
  const results = { T: 'the same', bool: 'a `BoolArray`' };
  const lines = publicRows.map(([name, { operands, types, result, summary, policies }]) => {
    const names = operands.map((slot, i) => 'abc'[i] + (slot === 'T' ? '' : `: ${slot}`));
    const cells = [
      `\`${name}(${names.join(', ')})\``,
      spell(types, 1, (type) => `\`${type}\``).join(', '),
      results[result] ?? `\`${result}\``,
      summary +
        (policies ? ` Has ${policies.length > 1 ? 'policies' : `a \`${policies[0]}\` form`}.` : ''),
    ];
    return `| ${cells.join(' | ')} |`;
  });
  return [
    '<!-- Made from lib/core/operations.ts by `npm run generate`. Do not edit. -->\n',
    '# Element-wise operations\n',
    'Each takes its operands, then options, and returns a promise of an array. [The TypeScript API](typescript.md)',
    'describes the options, the policies, `cast`, `checkBounds`, `removeTrailingZeros` and the reductions.',
    'An integer operation fails when its exact result does not fit or does not exist, and a float',
    'operation when its result is NaN or infinite; [Errors and semantics](errors.md) has the details.\n',
    '| Operation | Element types | Result type | Meaning |\n| - | - | - | - |',
    ...lines,
  ].join('\n');
}

const FILES = {
  'lib/api/catalogue.ts': catalogue,
  'lib/program/table-methods.ts': methods,
  'docs/operations.md': reference,
  'lib/program/format.ts': formatModule,
  'lib/text/codes.ts': codesModule,
  'native/engine/operations.hpp': operationsHeader,
};

async function main() {
  for (const [name, write] of Object.entries(FILES)) {
    const filepath = path.join(root, name);
    const style = { ...(await prettier.resolveConfig(filepath)), filepath };
    const text = name.endsWith('.hpp') ? write() : await prettier.format(write(), style);
    if (!process.argv.includes('--check')) {
      fs.writeFileSync(filepath, text);
    } else if (fs.readFileSync(filepath, 'utf8') !== text) {
      console.error(`${name} is out of date. Run: npm run generate`);
      process.exitCode = 1;
    }
  }
}

main();
