import { parseArgs } from 'node:util';
import { toChoice } from '../../core/arguments';
import { HOST_SYSTEMS } from '../../runtime/pack/manifest';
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
      host: { type: 'string', multiple: true },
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
  const hosts = values.host
    ?.flatMap((list) => list.split(','))
    .map((host) => toChoice('--host', host, HOST_SYSTEMS));
  const options = { sources, out, includes, defines, targets, hosts };
  const kernels = await buildPack({ ...options, log: announce });
  console.log(`${out} is up to date: ${kernels.join(', ')}`);
  return 0;
}
