export const UNSIGNED = ['u8', 'u16', 'u32', 'u64', 'u128'] as const;
export const SIGNED = ['i8', 'i16', 'i32', 'i64', 'i128'] as const;
export const INTEGERS = [...UNSIGNED, ...SIGNED] as const;
export const FLOATS = ['f32', 'f64'] as const;
export const ELEMENT_TYPES = [...INTEGERS, ...FLOATS] as const;

export type UnsignedType = (typeof UNSIGNED)[number];
export type SignedType = (typeof SIGNED)[number];
export type IntegerType = UnsignedType | SignedType;
export type FloatType = (typeof FLOATS)[number];
export type ElementType = IntegerType | FloatType;

/** The JavaScript type of one element. */
export type Value<T extends ElementType> = T extends `${'u' | 'i'}${64 | 128}` ? bigint : number;

export interface TypeFacts {
  bytes: number;
  signed: boolean;
  float: boolean;
  /** The limits of an integer type. */
  min: bigint;
  max: bigint;
}

function factsOf(type: ElementType): TypeFacts {
  const bits = Number(type.slice(1));
  const signed = type[0] !== 'u';
  const max = (1n << BigInt(signed ? bits - 1 : bits)) - 1n;
  return { bytes: bits / 8, signed, float: type[0] === 'f', min: signed ? -max - 1n : 0n, max };
}

export const FACTS = Object.fromEntries(
  ELEMENT_TYPES.map((type) => [type, factsOf(type)]),
) as Readonly<Record<ElementType, TypeFacts>>;

export function isElementType(value: unknown): value is ElementType {
  return typeof value === 'string' && Object.hasOwn(FACTS, value);
}

/** The integer type of twice the width. */
export function widerType(type: ElementType): ElementType {
  return `${type[0]}${FACTS[type].bytes * 16}` as ElementType;
}
