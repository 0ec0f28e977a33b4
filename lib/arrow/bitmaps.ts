// Arrow's bitmaps: element i is bit i % 8 of byte i / 8. A slice may start at any bit.

export function allValid(length: number): Uint8Array {
  return new Uint8Array(Math.ceil(length / 8)).fill(0xff);
}

/** Clears each bit of `target`, from `at` on, whose counterpart in `source` is clear. */
export function addNulls(
  target: Uint8Array,
  at: number,
  source: Uint8Array,
  from: number,
  length: number,
): void {
  const [readByte, readBit] = [Math.floor(from / 8), from % 8];
  const [writeByte, writeBit] = [Math.floor(at / 8), at % 8];
  for (let i = 0, left = length; left > 0; i++, left -= 8) {
    const pair = source[readByte + i] | (source[readByte + i + 1] << 8);
    const nulls = (~(pair >> readBit) & (0xff >> Math.max(8 - left, 0))) << writeBit;
    target[writeByte + i] &= ~nulls;
    if (nulls > 0xff) target[writeByte + i + 1] &= ~(nulls >> 8);
  }
}

/** From the bytes of 0 or 1 that a predicate's kernel writes. */
export function packBits(bytes: Uint8Array): Uint8Array {
  const bits = new Uint8Array(Math.ceil(bytes.length / 8));
  for (let i = 0; i < bytes.length; i++) bits[i >>> 3] |= bytes[i] << (i & 7);
  return bits;
}
