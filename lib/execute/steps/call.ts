// What all the work of one call shares: its strings, its device, and the arrays that it needs only
// while it runs.

import type { Span, Storage } from '../../columns/column';
import { CallSite } from '../../core/call-site';
import type { ElementType } from '../../core/element-types';
import { newStorage } from '../../runtime/arrays';
import type { DeviceArray } from '../../runtime/device-array';
import type { Outcome } from '../../runtime/execution';
import { hostDevice } from '../../runtime/host';
import type { Job } from '../../runtime/job';
import { UNOPENED } from '../../runtime/opening';
import type { ResultForm } from '../formula';
import { firstJob } from '../placement';
import type { RunSettings } from '../run';
import { Numbering } from '../strings/numbering';
import { addStages } from '../timing';

export class Call {
  readonly strings: Numbering;
  /** Set once it is known that the call takes several runs. */
  private leader: Job | undefined;
  private endReservation: (() => void) | undefined;
  private readonly temporaries = new Set<DeviceArray>();

  constructor(
    readonly where: string,
    readonly form: ResultForm,
    readonly settings: RunSettings,
  ) {
    this.strings = new Numbering(where);
  }

  /** Whether what it makes for itself belongs in a device's memory. */
  get onDevice(): boolean {
    const device = this.leader?.device;
    return device !== undefined && device.backend !== 'host' && device !== UNOPENED;
  }

  get memoryBytes(): number {
    const { device } = this.leader as Job;
    return (device === UNOPENED ? hostDevice() : device).memoryBytes;
  }

  get timed(): boolean {
    return this.settings.timing !== undefined;
  }

  /** Notes where the user called from, whose stack is gone after the first wait. */
  willWait(): void {
    this.settings.site ??= new CallSite();
  }

  /**
   * Chooses the device for all its jobs, from the `arrays` that it will read. If it `reserves` the queue,
   * that and its arrays last for the call even if they are disposed of.
   */
  place(arrays: Span[], reserves: boolean): void {
    const { where, settings } = this;
    this.willWait();
    this.leader = firstJob(where, settings.placement, [{ rows: 0, inputs: arrays }], undefined);
    void this.leader.site;
    if (reserves) this.endReservation = this.leader.jobQueue.reserve();
    settings.newJob = () => this.newJob();
  }

  newJob(): Job {
    const leader = this.leader as Job;
    return leader.sibling(leader.jobQueue, leader.device, this.endReservation !== undefined);
  }

  /** An array for the job to fill, which lasts until the call ends. */
  newArray(job: Job, type: ElementType, length: number, onDevice = this.onDevice): Storage {
    return this.own(newStorage(job, onDevice, type, length));
  }

  /** Has an array freed when the call ends. */
  own(storage: Storage): Storage {
    if (storage.jobQueue) this.temporaries.add(storage.array as DeviceArray);
    return storage;
  }

  /** Frees one of the call's own arrays early. */
  free({ array }: Storage): void {
    if (this.temporaries.delete(array as DeviceArray)) (array as DeviceArray).dispose();
  }

  async run(job: Job): Promise<Outcome> {
    const outcome = await job.run();
    if (this.settings.timing) addStages(this.settings.timing, outcome.stages ?? []);
    return outcome;
  }

  close(): void {
    for (const array of this.temporaries) array.dispose();
    this.endReservation?.();
    this.strings.close();
  }
}
