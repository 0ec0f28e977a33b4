// fromIPC: a table over Arrow IPC. It is `from` over the source's record batches.

import type { TypeMap } from 'apache-arrow';
import type { Table } from '../../api/tables/table-types';
import { refuseExtra } from '../../core/arguments';
import type { ByteSource } from '../../streams/bytes';
import type { RowOfTypes } from '../formula-types';
import type { From } from '../formulas';
import type { Loader } from '../library';
import { batchesIn } from './batches';

export interface FromIPC {
  /**
   * Starts a formula over Arrow IPC, in its stream or its file format. A call rejects with the
   * source's own error, refuses input that is cut short, and closes the source however it ends.
   *
   *     await fromIPC('sales.arrows').groupBy('region').aggregate((r) => ({ due: r.amount.sum() }));
   */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  <T extends TypeMap = any>(source: ByteSource): Table<RowOfTypes<T>, 'arrow'>;
}

export function fromIPCWith(from: From, load: Loader): FromIPC {
  return function fromIPC(source) {
    refuseExtra('fromIPC', arguments, 1);
    return from(batchesIn(source, load)) as never;
  };
}
