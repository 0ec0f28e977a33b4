import { inspect, type InspectOptions } from 'node:util';

/** The first items of an array of `length`, listed as Node lists those of a typed array. */
export function inspectItems(first: unknown[], length: number, options: InspectOptions): string {
  const more = length - first.length;
  const tail = { [inspect.custom]: () => `... ${more} more item${more > 1 ? 's' : ''}` };
  const items = more > 0 ? [...first, tail] : first;
  return inspect(items, { ...options, depth: 1, maxArrayLength: null });
}
