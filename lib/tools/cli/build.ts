import { parseArgs } from 'node:util';
import { buildPack } from '../build';
import { announce } from '../toolchain/run';

export async function build(args: string[]): Promise<number> {
  const { values, positionals: sources } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      out: { type: 'string', short: 'o' },
      include: { type: 'string', short: 'I', multiple: true },
      define: { type: 'string', short: 'D', multiple: true },
      target: { type: 'string', multiple: true },
    },
  });
  const { out, include: includes, define: defines } = values;
  if (sources.length === 0 || !out) {
    throw Object.assign(new Error('it needs source files and --out DIR'), {
      code: 'ERR_PARSE_ARGS',
    });
  }
  const targets = values.target?.flatMap((list) => list.split(','));
  const kernels = await buildPack({ sources, out, includes, defines, targets, log: announce });
  console.log(`${out} is up to date: ${kernels.join(', ')}`);
  return 0;
}
