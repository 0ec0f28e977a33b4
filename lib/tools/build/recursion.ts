// Finds kernels that reach a recursive function. icpx looks for them too, but does not follow the
// launcher's call to the author's code, and the CPU device crashes on such a kernel.

import { OP, modulesIn, type Module } from './spirv';

/** Functions are known by their SPIR-V ids. */
interface CallGraph {
  kernels: Map<number, string>;
  names: Map<number, string>;
  callees: Map<number, Set<number>>;
}

function callGraphOf({ instructions }: Module): CallGraph {
  const graph: CallGraph = { kernels: new Map(), names: new Map(), callees: new Map() };
  let callees = new Set<number>();
  for (const { op, word: id, text } of instructions) {
    if (op === OP.name) graph.names.set(id(1), text(2));
    if (op === OP.entryPoint) graph.kernels.set(id(2), text(3));
    if (op === OP.function) graph.callees.set(id(2), (callees = new Set()));
    if (op === OP.functionCall) callees.add(id(3));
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

/**
 * Maps the symbol of each kernel that reaches a recursive function to that function's mangled name.
 */
export function recursiveKernels(library: Buffer): Map<string, string> {
  const found = new Map<string, string>();
  for (const module of modulesIn(library)) {
    const graph = callGraphOf(module);
    for (const [kernel, symbol] of graph.kernels) {
      const culprit = recursiveFrom(kernel, graph);
      if (culprit !== undefined) found.set(symbol, graph.names.get(culprit) ?? 'a function');
    }
  }
  return found;
}
