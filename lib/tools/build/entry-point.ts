// The JavaScript entry of a pack, and its declarations.

import type { KernelEntry, ParameterEntry } from '../../runtime/pack/manifest';

const NOTICE = '// Made by `safe-sycl build`. Edits will be lost.\n';

/**
 * A kernel is plain data that a queue resolves, so a pack loads wherever it is put, and works with
 * whichever copy of safe-sycl its user has. Exports are spelled out so that `import` finds them.
 */
export function entrySource(kernels: KernelEntry[]): string {
  const lines = kernels.map(({ name }) => `exports.${name} = kernel('${name}');\n`);
  return (
    `${NOTICE}'use strict';\n\n` +
    'const kernel = (name) => Object.freeze({ pack: __dirname, name });\n\n' +
    lines.join('')
  );
}

function typeOf({ kind, type }: ParameterEntry): string {
  if (kind === 'local') return 'number';
  if (type === 'bool') return 'boolean';
  return `${kind === 'scalar' ? 'Scalar' : 'Column'}<'${type}'>`;
}

function declare({ name, form, dimensions, parameters }: KernelEntry): string {
  const fields = parameters.map((parameter) => {
    const note = parameter.kind === 'local' ? 'the length of local' : parameter.kind;
    return `    /** ${note} ${parameter.type} */\n    ${parameter.name}: ${typeOf(parameter)};\n`;
  });
  const args = fields.length > 0 ? `{\n${fields.join('')}  }` : 'Record<string, never>';
  // The kernel is exported through an alias, because its C++ name may be a reserved word in
  // TypeScript.
  return (
    `declare const ${name}$: Kernel<\n  ${args},\n  '${form}',\n  ${dimensions}\n>;\n` +
    `export { ${name}$ as ${name} };\n`
  );
}

export function declarations(kernels: KernelEntry[]): string {
  const imports = "import type { Column, Kernel, Scalar } from 'safe-sycl';\n";
  return [NOTICE + imports, ...kernels.map(declare)].join('\n');
}
