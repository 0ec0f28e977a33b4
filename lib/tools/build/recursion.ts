// Finds kernels that reach a recursive function. icpx looks for them too, but does not follow the
// launcher's call to the author's code, and the CPU device crashes on such a kernel.

const MAGIC = Buffer.from([0x03, 0x02, 0x23, 0x07]);
const HEADER_BYTES = 20;
const OP = { name: 5, entryPoint: 15, function: 54, functionEnd: 56, functionCall: 57 };

/** Functions are known by their SPIR-V ids. */
interface CallGraph {
  kernels: Map<number, string>;
  names: Map<number, string>;
  callees: Map<number, Set<number>>;
}

function readModule(bytes: Buffer, start: number): CallGraph {
  const graph: CallGraph = { kernels: new Map(), names: new Map(), callees: new Map() };
  let callees = new Set<number>();
  let previous = 0;
  for (let at = start + HEADER_BYTES; at + 4 <= bytes.length;) {
    const op = bytes.readUInt16LE(at);
    const end = at + 4 * bytes.readUInt16LE(at + 2);
    // A module does not state its length; it ends with its last function.
    if (end === at || end > bytes.length) break;
    if (previous === OP.functionEnd && op !== OP.function) break;
    const words = bytes.subarray(at, end);
    const id = (word: number): number =>
      4 * word < words.length ? words.readUInt32LE(4 * word) : 0;
    const text = (word: number): string => words.toString('latin1', 4 * word).split('\0')[0];
    if (op === OP.name) graph.names.set(id(1), text(2));
    if (op === OP.entryPoint) graph.kernels.set(id(2), text(3));
    if (op === OP.function) graph.callees.set(id(2), (callees = new Set()));
    if (op === OP.functionCall) callees.add(id(3));
    previous = op;
    at = end;
  }
  return graph;
}

function recursiveFrom(kernel: number, { callees }: CallGraph): number | undefined {
  const entered = new Set<number>();
  const left = new Set<number>();
  const visit = (caller: number): number | undefined => {
    if (entered.has(caller)) return left.has(caller) ? undefined : caller;
    entered.add(caller);
    for (const callee of callees.get(caller) ?? []) {
      const found = visit(callee);
      if (found !== undefined) return found;
    }
    left.add(caller);
    return undefined;
  };
  return visit(kernel);
}

/** Maps the symbol of each such kernel in a library to the mangled name of that function. */
export function recursiveKernels(library: Buffer): Map<string, string> {
  const found = new Map<string, string>();
  for (let at = library.indexOf(MAGIC); at >= 0; at = library.indexOf(MAGIC, at + 4)) {
    const graph = readModule(library, at);
    for (const [kernel, symbol] of graph.kernels) {
      const culprit = recursiveFrom(kernel, graph);
      if (culprit !== undefined) found.set(symbol, graph.names.get(culprit) ?? 'a function');
    }
  }
  return found;
}
