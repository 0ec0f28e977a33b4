// Reads the SPIR-V modules that icpx embeds in a library or a program.

const MAGIC = Buffer.from([0x03, 0x02, 0x23, 0x07]);
const HEADER_BYTES = 20;

export const OP = {
  name: 5,
  entryPoint: 15,
  typeInt: 21,
  typeFloat: 22,
  function: 54,
  functionEnd: 56,
  functionCall: 57,
};

/** One SPIR-V instruction. Its word 0 holds the opcode and the length, so operands count from 1. */
export interface Instruction {
  op: number;
  word: (index: number) => number;
  /** The string that starts at a word. */
  text: (index: number) => string;
}

export interface Module {
  instructions: Instruction[];
  code: Buffer;
}

function readModule(bytes: Buffer, start: number): Module {
  const instructions: Instruction[] = [];
  let at = start + HEADER_BYTES;
  while (at + 4 <= bytes.length) {
    const op = bytes.readUInt16LE(at);
    const [first, end] = [at, at + 4 * bytes.readUInt16LE(at + 2)];
    // A module does not state its length; it ends with its last function.
    if (end === at || end > bytes.length) break;
    if (instructions.at(-1)?.op === OP.functionEnd && op !== OP.function) break;
    instructions.push({
      op,
      word: (index) => (first + 4 * index < end ? bytes.readUInt32LE(first + 4 * index) : 0),
      text: (index) => bytes.toString('latin1', first + 4 * index, end).split('\0')[0],
    });
    at = end;
  }
  return { instructions, code: bytes.subarray(start, at) };
}

export function* modulesIn(file: Buffer): Generator<Module> {
  for (let at = file.indexOf(MAGIC); at >= 0; at = file.indexOf(MAGIC, at + 4)) {
    yield readModule(file, at);
  }
}
