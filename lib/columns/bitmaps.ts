// Bitmaps as Arrow has them: element i is bit i % 8 of byte i / 8. A slice may start at any bit.

export const bytesFor = (bits: number): number => Math.ceil(bits / 8);

export const bitAt = (bitmap: Uint8Array, i: number): number =>
  (bitmap[Math.floor(i / 8)] >> (i & 7)) & 1;

/** A bitmap of the elements for which `isSet` holds. */
export function bitmapOf(length: number, isSet: (i: number) => unknown): Uint8Array {
  const bitmap = new Uint8Array(bytesFor(length));
  for (let i = 0; i < length; i++) if (isSet(i)) bitmap[Math.floor(i / 8)] |= 1 << (i & 7);
  return bitmap;
}

export interface Bits {
  /** With none, every bit is set. */
  bitmap: Uint8Array | undefined;
  start: number;
  length: number;
}

/** Copies bits to `target` from bit `at` on, where it must be clear. */
export function copyBits(target: Uint8Array, at: number, { bitmap, start, length }: Bits): void {
  const [read, write] = [Math.floor(start / 8), Math.floor(at / 8)];
  for (let i = 0, left = length; left > 0; i++, left -= 8) {
    const byte = bitmap ? (bitmap[read + i] | (bitmap[read + i + 1] << 8)) >> (start & 7) : 0xff;
    const bits = (byte & (0xff >> Math.max(8 - left, 0))) << (at & 7);
    target[write + i] |= bits;
    if (bits > 0xff) target[write + i + 1] |= bits >> 8;
  }
}

/** A new bitmap of the parts end to end. Its unused bits are clear. */
export function joinBits(parts: Bits[]): Uint8Array {
  const joined = new Uint8Array(bytesFor(parts.reduce((sum, { length }) => sum + length, 0)));
  let at = 0;
  for (const part of parts) {
    copyBits(joined, at, part);
    at += part.length;
  }
  return joined;
}

export function hasClearBit(bitmap: Uint8Array, length: number): boolean {
  const whole = Math.floor(length / 8);
  for (let i = 0; i < whole; i++) if (bitmap[i] !== 0xff) return true;
  return (~bitmap[whole] & ((1 << (length & 7)) - 1)) !== 0;
}
