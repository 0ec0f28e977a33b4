/** The nearest double to the quotient. A last set bit stands for any remainder, so it rounds once. */
export function nearestQuotient(total: bigint, count: number): number {
  const scaled = (total < 0n ? -total : total) << 128n;
  const quotient = (scaled / BigInt(count)) | (scaled % BigInt(count) === 0n ? 0n : 1n);
  return Number(total < 0n ? -quotient : quotient) / 2 ** 128;
}
