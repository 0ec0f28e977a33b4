// Cuts out of a program the instructions that some of its values need.

import { NONE, Op, SEQUENTIAL_OPS } from './format';
import { Program, type ValueId } from './program';

export interface Excerpt {
  program: Program;
  /** By its own input: the input of the whole program. */
  inputs: number[];
  /** The wanted values, as it numbers them. */
  values: ValueId[];
}

const OPERANDS = ['a', 'b', 'c', 'low', 'high'] as const;
const RUNNING = [...SEQUENTIAL_OPS].map((name): number => Op[name as keyof typeof Op]);

/** Undefined if a value depends on a running one, since that follows the filters and sinks. */
export function excerptOf(whole: Program, values: ValueId[]): Excerpt | undefined {
  const needed = new Set(values);
  for (const id of needed) {
    const instruction = whole.instructions[id];
    if (RUNNING.includes(instruction.op)) return undefined;
    for (const name of OPERANDS) if (instruction[name] !== NONE) needed.add(instruction[name]);
  }

  const program = new Program();
  const inputs: number[] = [];
  const ids = new Map<ValueId, ValueId>();
  for (const id of [...needed].sort((a, b) => a - b)) {
    const copy = { ...whole.instructions[id] };
    for (const name of OPERANDS) copy[name] = ids.get(copy[name]) ?? NONE;
    for (const name of ['column', 'validity'] as const) {
      if (copy[name] === NONE) continue;
      inputs.push(copy[name]);
      copy[name] = program.newInput();
    }
    ids.set(id, program.instructions.push(copy) - 1);
  }
  return { program, inputs, values: values.map((id) => ids.get(id) as ValueId) };
}
