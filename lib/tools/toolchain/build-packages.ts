// The npm packages that only a build from source needs. A checkout has them as development
// dependencies. An installed copy fetches them when it is compiled, so that no other carries them.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../core/package';
import { announce, run } from './run';

const HEADERS = ['node-api-headers/include', 'node-addon-api'];
const PACKAGES = ['cmake-js', 'node-api-headers', 'node-addon-api'];
const SCRIPT = 'cmake-js/bin/cmake-js';

export interface CmakeJs {
  script: string;
  /** CMake options, to put after those of cmake-js. */
  options: string[];
}

/**
 * Finds cmake-js. An installed copy fetches it into `folder`, because its `node_modules` belongs to
 * the user.
 */
export async function ensureCmakeJs(folder: string): Promise<CmakeJs> {
  // Only a checkout has the lock file.
  if (existsSync(join(PACKAGE_ROOT, 'package-lock.json'))) {
    return { script: require.resolve(SCRIPT), options: [] };
  }
  const { devDependencies } = JSON.parse(
    readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8'),
  ) as {
    devDependencies: Record<string, string>;
  };
  const dependencies = Object.fromEntries(PACKAGES.map((name) => [name, devDependencies[name]]));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies }));
  announce(`fetching ${PACKAGES.join(', ')} with npm, for this build`);
  const flags = ['--no-global', '--ignore-scripts', '--no-audit', '--no-fund'];
  await run('npm', ['install', '--prefix', folder, ...flags]);

  const modules = join(folder, 'node_modules');
  // cmake-js would take node-addon-api from the user's project, at whatever version that has.
  const headers = HEADERS.map((name) => join(modules, name)).join(';');
  return { script: join(modules, SCRIPT), options: [`-DCMAKE_JS_INC=${headers}`] };
}
