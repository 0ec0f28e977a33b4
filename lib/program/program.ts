// The flat program that every built-in call becomes. native/engine/format.hpp says what each
// instruction means.

import { ELEMENT_TYPES, type ElementType } from '../core/element-types';
import { POLICIES, ROUNDINGS, RULES, type Policy, type Rounding } from '../core/operations';
import { bitsOf } from '../core/scalars';
import { newInstruction, NONE, Op, type Instruction } from './format';

/** The position of the instruction that makes a value. */
export type ValueId = number;

/** What an instruction needs besides its operation and type. */
export interface Fields extends Partial<
  Pick<Instruction, 'a' | 'b' | 'c' | 'low' | 'high' | 'shift' | 'digits' | 'column' | 'validity'>
> {
  /** A name in RULES. */
  rule?: string;
  policy?: Policy;
  rounding?: Rounding;
}

const numbered = <Name>(names: readonly Name[]): Map<Name, number> =>
  new Map(names.map((name, i) => [name, i]));

const TYPE_NUMBERS = numbered(ELEMENT_TYPES);
const RULE_NUMBERS = numbered([...RULES.keys()]);
const OP_NAMES = Object.keys(Op);

export class Program {
  readonly instructions: Instruction[] = [];
  /** How many inputs each segment has, and how many outputs there are. */
  inputs = 0;
  outputs = 0;

  newInput(): number {
    return this.inputs++;
  }

  newOutput(): number {
    return this.outputs++;
  }

  /** One to which instructions can be added without changing this. */
  copy(): Program {
    return Object.assign(new Program(), this, { instructions: [...this.instructions] });
  }

  typeOf(value: ValueId): ElementType {
    return ELEMENT_TYPES[this.instructions[value].type];
  }

  emit(op: keyof typeof Op, type: ElementType, fields: Fields = {}): ValueId {
    const made = newInstruction();
    made.op = Op[op];
    made.type = TYPE_NUMBERS.get(type) as number;
    made.a = fields.a ?? NONE;
    made.b = fields.b ?? NONE;
    made.c = fields.c ?? NONE;
    made.low = fields.low ?? NONE;
    made.high = fields.high ?? NONE;
    made.shift = fields.shift ?? 0;
    made.digits = fields.digits ?? NONE;
    made.column = fields.column ?? NONE;
    made.validity = fields.validity ?? NONE;
    if (fields.rule) made.rule = RULE_NUMBERS.get(fields.rule) ?? NONE;
    if (fields.policy) made.policy = POLICIES.indexOf(fields.policy);
    if (fields.rounding) made.rounding = ROUNDINGS.indexOf(fields.rounding);
    return this.instructions.push(made) - 1;
  }

  /** `element` is a bigint for an integer type and a number for a float, and fits the type. */
  constant(type: ElementType, element: number | bigint): ValueId {
    const value = this.emit('constant', type);
    const made = this.instructions[value];
    const bits = bitsOf(type, element);
    if (bits <= 0xffffffffn) {
      made.word0 = Number(bits);
    } else {
      const word = (from: bigint): number => Number(BigInt.asUintN(32, bits >> from));
      [made.word0, made.word1, made.word2, made.word3] = [0n, 32n, 64n, 96n].map(word);
    }
    return value;
  }

  /** One line for each instruction, for debugging. */
  toString(): string {
    const blank = newInstruction();
    const lines = this.instructions.map(({ op, type, rule, ...rest }, i) => {
      const fields = Object.entries(rest)
        .filter(([name, value]) => value !== blank[name as keyof Instruction])
        .map(([name, value]) => `${name}=${value}`);
      const words = [OP_NAMES[op], [...RULES.keys()][rule] ?? [], ELEMENT_TYPES[type], fields];
      return `${i}: ${words.flat().join(' ')}`;
    });
    return lines.join('\n');
  }
}
