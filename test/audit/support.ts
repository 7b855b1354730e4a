import { seededRandom } from '../../server/src/replay/data/random';

/** 5-minute readings from 1 February, some below 0. `outage` is the rows that are left out. */
export function flowExport(days: number, { outage: [first, end] } = { outage: [0, 0] }) {
  const random = seededRandom(5);
  const lines = Array.from({ length: days * 288 }, (_, row) => {
    const stamp = new Date(Date.UTC(2026, 1, 1, 0, 5 * row)).toISOString().slice(0, 16).replace('T', ' ');
    return `${stamp},${((120 + 25 * Math.sin(row / 3000)) * random() - 5).toFixed(2)}\n`;
  });
  return `Timestamp,FLOW\n${lines.toSpliced(first!, end! - first!).join('')}`;
}
