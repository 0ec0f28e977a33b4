import type { Zone } from '../core/zone-names';
import { transitionsInYear, yearsBetween } from '../text/zone-offsets';
import { Pace } from './pace';

/** Does all the work of `transitionsOf` in short slices, after which that function is quick. */
export async function learnZone(zone: Zone): Promise<void> {
  if (typeof zone === 'number') return;
  const pace = new Pace();
  for (const year of yearsBetween()) {
    transitionsInYear(zone, year);
    if (pace.isDue) await pace.rest();
  }
}
