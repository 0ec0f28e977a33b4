// Reads and writes the properties of many rows. V8 does so several times as fast if their names are in a
// function's text, and not in variables, so a small function is compiled for each list of names. Nothing
// of the user's gets into that text but those names, as JSON strings.

/** An array for each name. */
type Lists = ArrayLike<unknown>[];

/**
 * Copies the properties of `count` rows to `lists`. It gives up, and returns false, at a value that is
 * undefined and at anything that is no row.
 */
export type Plucker = (
  rows: readonly unknown[],
  start: number,
  count: number,
  lists: Lists,
) => boolean;

type RowMaker = (rows: object[], lists: Lists) => void;

export const isRow = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' &&
  value !== null &&
  !Array.isArray(value) &&
  !ArrayBuffer.isView(value);

/** A name such as `constructor`, which every object inherits, counts only as a row's own. */
export const mustBeOwn = (name: string): boolean => name in Object.prototype;

const MOST_REMEMBERED = 256;
/** V8 leaves a much longer function unoptimised, and takes a while to compile it. */
const MOST_NAMES = 128;

/** `textOf` is given the names in quotes. The result is undefined where the slow way must be taken. */
function compiler<F>(
  textOf: (quoted: string[], lists: string) => string,
): (names: readonly string[]) => F | undefined {
  const known = new Map<string, F | undefined>();
  function compile(names: readonly string[]): F | undefined {
    if (names.length > MOST_NAMES || names.some(mustBeOwn)) return undefined;
    const quoted = names.map((name) => JSON.stringify(name));
    const text = textOf(quoted, `[${names.map((_, at) => `list${at}`).join()}]`);
    try {
      // eslint-disable-next-line @typescript-eslint/no-implied-eval
      return (new Function('isRow', `return ${text}`) as (test: typeof isRow) => F)(isRow);
    } catch {
      // The process forbids it, as under --disallow-code-generation-from-strings.
      return undefined;
    }
  }
  return (names) => {
    const key = JSON.stringify(names);
    if (!known.has(key)) {
      if (known.size === MOST_REMEMBERED) known.clear();
      known.set(key, compile(names));
    }
    return known.get(key);
  };
}

/** Asking for a value's type fetches it from memory, which here overlaps with fetching the next ones. */
const plucking = (name: string, at: number): string => `
  value = list${at}[i] = row[${name}];
  if (typeof value !== 'string' && value === undefined) return false;`;

export const pluckerOf = compiler<Plucker>(
  (quoted, lists) => `(rows, start, count, ${lists}) => {
    for (let i = 0, value; i < count; i++) {
      const row = rows[start + i];
      if (!isRow(row)) return false;
      ${quoted.map(plucking).join('')}
    }
    return true;
  }`,
);

const rowMakerOf = compiler<RowMaker>(
  (quoted, lists) => `(rows, ${lists}) => {
    for (let i = 0; i < rows.length; i++)
      rows[i] = { ${quoted.map((name, at) => `${name}: list${at}[i]`).join()} };
  }`,
);

export function newRows(names: readonly string[], lists: Lists, count: number): object[] {
  const rows = new Array<object>(count);
  const make = rowMakerOf(names);
  if (make) make(rows, lists);
  else
    for (let i = 0; i < count; i++)
      rows[i] = Object.fromEntries(names.map((name, at) => [name, lists[at][i]]));
  return rows;
}
