import { textCell } from '../text/csv-cell';
import { DAY, MINUTE, SECOND } from '../time/units';

/** Aligned `Rows` are a table; so are rows with a script's outputs beside them. NaN is a blank cell. */
export interface Table {
  readonly times: Float64Array;
  readonly columns: readonly {
    readonly name: string;
    readonly values: Float64Array;
    /** For a column of text: the text that each value stands for. */
    readonly labels?: ReadonlyMap<number, string>;
  }[];
}

const CELLS_PER_PIECE = 4096;

/** The table as CSV, in pieces small enough to write one by one. */
export function* writeCsv({ times, columns }: Table): Generator<string> {
  yield `${['timestamp', ...columns.map(({ name }) => textCell(name))].join(',')}\n`;

  const formatStamp = stampFormatter(times.some((time) => time % SECOND !== 0));
  // Most cells repeat the one above, and printing a number is the dearest step.
  const cells = columns.map(({ values, labels = new Map<number, string>() }) => ({
    values,
    labels: labels.size > 0 ? new Map([...labels].map(([code, text]) => [code, textCell(text)])) : undefined,
    value: NaN,
    text: ',',
  }));
  const rowsPerPiece = Math.ceil(CELLS_PER_PIECE / (columns.length + 1));
  for (let start = 0; start < times.length; start += rowsPerPiece) {
    let piece = '';
    for (let row = start; row < Math.min(times.length, start + rowsPerPiece); row++) {
      piece += formatStamp(times[row]!);
      for (const cell of cells) {
        const value = cell.values[row]!;
        if (value !== cell.value) {
          cell.value = value;
          cell.text = Number.isNaN(value) ? ',' : `,${cell.labels?.get(value) ?? value}`;
        }
        piece += cell.text;
      }
      piece += '\n';
    }
    yield piece;
  }
}

/** ISO 8601 in UTC. Every stamp of a table has the same form, which is what `pandas.to_datetime` expects. */
function stampFormatter(withMilliseconds: boolean): (time: number) => string {
  const pad = (number: number, length = 2): string => String(number).padStart(length, '0');
  // `toISOString` alone would take half the time of a whole run, so it is called once a day.
  const minutes = Array.from({ length: DAY / MINUTE }, (_, at) => `${pad(Math.floor(at / 60))}:${pad(at % 60)}:`);
  const seconds = Array.from({ length: 60 }, (_, second) => `${pad(second)}${withMilliseconds ? '.' : 'Z'}`);
  let midnight = NaN;
  let date = '';
  return (time) => {
    if (!(time >= midnight && time < midnight + DAY)) {
      midnight = Math.floor(time / DAY) * DAY;
      date = new Date(midnight).toISOString().slice(0, 11);
    }
    const second = Math.floor((time - midnight) / SECOND);
    const stamp = date + minutes[Math.floor(second / 60)]! + seconds[second % 60]!;
    return withMilliseconds ? `${stamp}${pad((time - midnight) % SECOND, 3)}Z` : stamp;
  };
}
