// How much a task reads. Each run reads its own stretch of time, and the larger of the two offsets before it.
import type { Task } from '../rules/rule';
import { formatCount } from '../text/count';
import { runsPerDay } from '../time/runs';
import { DAY, MINUTE } from '../time/units';
import type { Offsets } from './advise';

export interface Cost {
  /** On all assets. Absent where the rows' spacing is not recorded. */
  readonly rowsPerDay?: number;
  /** How many runs read each row. */
  readonly timesRead: number;
  readonly isExtreme: boolean;
}

export interface Costs {
  readonly assets: number;
  readonly recorded: Cost;
  /** Absent where there is no number for an offset. */
  readonly recommended?: Cost;
}

const EXTREME = { timesRead: 100, rowsPerDay: 10_000_000 };

export const CHEAPER_WAY = 'Run it less often, or let a first task write hourly or daily values for this one to read.';

/** Nothing while the schedule is not recorded. */
export function costsOf({ settings, advice }: Task, recommended: Offsets): Costs | undefined {
  const { schedule, mode, interval, assets = 1 } = settings;
  if (!schedule) return undefined;
  const runs = runsPerDay(schedule);
  const costOf = ({ startOffset = 0, holdBack = 0 }: Partial<Offsets>): Cost => {
    if (mode === 'snapshot') return { rowsPerDay: Math.ceil(assets * runs), timesRead: 1, isExtreme: false };
    const timesRead = 1 + (runs * Math.max(startOffset, advice.singleRow ? 0 : holdBack)) / DAY;
    const rowsAt = (step: number): number => Math.ceil((assets * timesRead * DAY) / step - 1e-6);
    const rowsPerDay = mode === 'interval' && interval ? rowsAt(interval) : undefined;
    // Irregular rows are weighed as if they came each minute.
    const isExtreme = timesRead >= EXTREME.timesRead && (rowsPerDay ?? rowsAt(MINUTE)) >= EXTREME.rowsPerDay;
    return { rowsPerDay, timesRead, isExtreme };
  };
  const hasNumbers = recommended.startOffset !== undefined && recommended.holdBack !== undefined;
  return { assets, recorded: costOf(settings), recommended: hasNumbers ? costOf(recommended) : undefined };
}

export function isExtreme(costs: Costs | undefined): boolean {
  return costs !== undefined && (costs.recorded.isExtreme || costs.recommended?.isExtreme === true);
}

/** `1.7 billion`, `580,000` */
function roughCount(count: number): string {
  const rounded = Number(count.toPrecision(2));
  if (rounded >= 1e9) return `${rounded / 1e9} billion`;
  return rounded >= 1e6 ? `${rounded / 1e6} million` : formatCount(Math.round(rounded));
}

/** `390 million → 1.7 billion`, or `each row 670 times` where there is no count. */
export function costInBrief({ recorded, recommended = recorded }: Costs): string {
  const [now, then] = [recorded, recommended].map(briefly);
  const figure = now === then ? `${now}` : `${now} → ${then}`;
  if (recorded.rowsPerDay !== undefined) return figure;
  return `each row ${figure === '1' ? 'once' : `${figure} times`}`;
}

/** Whole sentences, without the cheaper way. */
export function costInWords({ assets, recorded, recommended = recorded }: Costs): string {
  const isAlike = briefly(recorded) === briefly(recommended);
  const amountOf = ({ rowsPerDay, timesRead }: Cost): string => {
    const times = roughCount(timesRead);
    const each = `each row ${times === '1' ? 'once' : `${times} times`}`;
    return rowsPerDay === undefined ? each : `${roughCount(rowsPerDay)} rows a day, ${each}`;
  };
  const [now, then] = [amountOf(recorded), amountOf(recommended)];
  const lead = assets > 1 ? `On ${formatCount(assets)} assets it` : 'This task';
  return `${lead} reads ${now}.${isAlike ? '' : ` With the recommended offsets it will read ${then}.`}`;
}

function briefly({ rowsPerDay, timesRead }: Cost): string {
  return roughCount(rowsPerDay ?? timesRead);
}
