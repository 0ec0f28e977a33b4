// Compiled against the installed declarations, as a CommonJS and as an ES module, and then run.

import { add, dot, OverflowError, Queue, type DeviceArray } from 'safe-sycl';

async function main(): Promise<void> {
  const queue = new Queue('cpu');
  const prices: DeviceArray<'i64'> = await queue.upload(BigInt64Array.of(2n, 3n));
  const total: bigint = await dot(prices, BigInt64Array.of(4n, 5n));
  console.log(total);

  try {
    // @ts-expect-error The result has the operand's type, which shows that the types are not `any`.
    const wrong: Int8Array = await add(Uint8Array.of(1, 255), 1, { queue });
    console.log(wrong);
  } catch (error) {
    if (error instanceof OverflowError) console.log(error.kind, error.index);
  }
}

void main();
