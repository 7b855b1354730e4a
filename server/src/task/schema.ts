// The one schema of the task settings. Reading, editing, completion, hovers and docs/settings.md all come from it.
import { DEFAULT_COLUMN, DEFAULT_TOLERANCE, type TaskSettings } from './settings';
import {
  choice,
  duration,
  names,
  number,
  positiveDuration,
  schedule,
  tableOf,
  text,
  type ValueType,
} from './value-types';

export type Field = keyof TaskSettings;
export type ValueOf<F extends Field> = NonNullable<TaskSettings[F]>;

export interface Setting<F extends Field = Field> {
  readonly field: F;
  /** As it is typed in TOML. */
  readonly key: string;
  /** For a field that Stream has, Stream's name for it. */
  readonly label: string;
  /** Whole sentences in Markdown. */
  readonly doc: string;
  /** What holds when it is not recorded, in Markdown. */
  readonly unset: string;
  /** A TOML value. */
  readonly example: string;
  readonly type: ValueType<ValueOf<F>>;
  /** What it bears on: the script's own reach, or only what is added to it. No offset is recommended while it cannot be read. */
  readonly shapes?: 'reach' | 'offsets';
}

export const SCHEMA: { readonly [F in Field]: Setting<F> } = {
  mode: {
    field: 'mode',
    key: 'mode',
    label: 'Mode',
    doc: 'The Time Alignment mode, which decides when a row is made.',
    unset: 'irregular rows',
    example: '"interval"',
    shapes: 'reach',
    type: choice([
      { value: 'merge-union', doc: 'Each event of any channel makes a row.' },
      { value: 'merge-align', doc: 'A row is made once every channel has reported again.' },
      { value: 'interval', doc: 'Rows fall on a regular grid, whose spacing is `interval`.' },
      { value: 'keys', doc: 'Rows fall on the events of the channels in `keys`.' },
      { value: 'snapshot', doc: 'Each run makes one row of the latest values, and reads no history.' },
    ]),
  },
  interval: {
    field: 'interval',
    key: 'interval',
    label: 'Interval',
    doc: 'The time between rows in Interval mode. It turns a count of rows into a duration.',
    unset: 'none',
    example: '"5min"',
    shapes: 'reach',
    type: positiveDuration,
  },
  keys: {
    field: 'keys',
    key: 'keys',
    label: 'Key channels',
    doc: 'The inputs whose events make the rows in Keys mode.',
    unset: 'none',
    example: '["x1"]',
    shapes: 'offsets',
    type: names,
  },
  functions: {
    field: 'functions',
    key: 'functions',
    label: 'Function',
    doc: 'How each input gets a value on a row where it has no event, in Interval and Keys modes.',
    unset: '`"interpolated"` for each',
    example: '{ x1 = "discrete" }',
    shapes: 'offsets',
    type: tableOf(
      choice([
        { value: 'interpolated', doc: 'A straight line between two events, so a row waits for the next event.' },
        { value: 'discrete', doc: 'The value of the latest event, so a row is final at once.' },
      ]),
    ),
  },
  startOffset: {
    field: 'startOffset',
    key: 'start-offset',
    label: 'Start offset',
    doc: 'How long before its window a run starts to read. It gives the script its history, and adds no lag.',
    unset: '0',
    example: '"1h"',
    type: duration,
  },
  holdBack: {
    field: 'holdBack',
    key: 'hold-back',
    label: 'Output hold-back',
    doc: 'How much of the newest output a run leaves for a later run to write. It gives the script its future, and adds lag.',
    unset: '0',
    example: '"1h"',
    type: duration,
  },
  realtimeOffset: {
    field: 'realtimeOffset',
    key: 'realtime-offset',
    label: 'Realtime offset',
    doc: 'How long before now a run stops reading, so that late events have arrived. It adds lag.',
    unset: '0',
    example: '"2min"',
    type: duration,
  },
  calculation: {
    field: 'calculation',
    key: 'calculation',
    label: 'Calculation',
    doc: 'How Stream passes the inputs to the script.',
    unset: '`"dataframe"`, or `"per-row"` if the script treats its inputs as numbers',
    example: '"per-row"',
    shapes: 'reach',
    type: choice(
      [
        { value: 'dataframe', doc: 'Timeseries Dataframe: each input is a DataFrame of many rows.' },
        { value: 'per-row', doc: 'Each input is one number, and the script runs once for each row.' },
        { value: 'none', doc: 'The task maps channels to its destination and runs no script.' },
      ],
      [
        [/^timeseriesdataframe$/, 'dataframe'],
        [/^scalar$/, 'per-row'],
      ],
    ),
  },
  destination: {
    field: 'destination',
    key: 'destination',
    label: 'Destination',
    doc: 'Where the task writes. It changes when held-back values appear, and never which offsets are right. A replay cuts runs into pages only for a channel.',
    unset: '`"channel"`',
    example: '"table"',
    type: choice([
      { value: 'channel', doc: 'Back to tags. The hold-back applies to each page.' },
      { value: 'table', doc: 'To a table. The hold-back applies to each run.' },
      { value: 'json', doc: 'To JSON. The hold-back applies to each run.' },
      { value: 'sql', doc: 'To a SQL database. The hold-back applies to each run.' },
    ]),
  },
  schedule: {
    field: 'schedule',
    key: 'schedule',
    label: 'Schedule',
    doc: 'When the task runs, for the preview and replays: a period such as `"every 15 min"`, times of day, or a cron line. Times are UTC unless a zone follows.',
    unset: 'chosen to suit the script',
    example: '"daily 22:00 Europe/London"',
    type: schedule,
  },
  pageSize: {
    field: 'pageSize',
    key: 'page-size',
    label: 'Page size',
    doc: 'The number of rows in a page, for replays.',
    unset: 'one page for each run',
    example: '10000',
    type: number((rows) => Number.isSafeInteger(rows) && rows > 0, 'a whole number of rows above 0'),
  },
  maxGap: {
    field: 'maxGap',
    key: 'max-gap',
    label: 'Longest gap',
    doc: 'Your word on the longest time between two events of a channel. An Interpolated channel needs that much hold-back, and it bounds a count of irregular rows.',
    unset: 'not known',
    example: '"10min"',
    shapes: 'offsets',
    type: positiveDuration,
  },
  maxLateness: {
    field: 'maxLateness',
    key: 'max-lateness',
    label: 'Worst lateness',
    doc: 'Your word on how long after its stamp an event can reach the historian. The realtime offset must cover it.',
    unset: 'not known',
    example: '"90s"',
    type: duration,
  },
  tolerance: {
    field: 'tolerance',
    key: 'tolerance',
    label: 'Tolerance',
    doc: 'The share of its weight that a decaying filter such as `ewm` may leave out.',
    unset: `\`${DEFAULT_TOLERANCE}\``,
    example: '0.01',
    shapes: 'reach',
    type: number((share) => share > 0 && share < 1, 'a number between 0 and 1, such as 0.001'),
  },
  inputs: {
    field: 'inputs',
    key: 'inputs',
    label: 'Inputs',
    doc: 'The names under which the script receives its channels.',
    unset: '`x1`, `x2`…',
    example: '["flow", "level"]',
    shapes: 'reach',
    type: names,
  },
  outputs: {
    field: 'outputs',
    key: 'outputs',
    label: 'Outputs',
    doc: 'The names that Stream takes the results from.',
    unset: '`y1`, `y2`…',
    example: '["hourly_flow"]',
    shapes: 'reach',
    type: names,
  },
  column: {
    field: 'column',
    key: 'column',
    label: 'Column',
    doc: "The name of an input's one column in a replay.",
    unset: `\`"${DEFAULT_COLUMN}"\``,
    example: '"Value"',
    type: text,
  },
  pandas: {
    field: 'pandas',
    key: 'pandas',
    label: 'pandas version',
    doc: 'The version of pandas that Stream runs. Put it in quotes, or `2.0` is read as `2`.',
    unset: 'the script must suit 2 and 3',
    example: '"2.2"',
    shapes: 'reach',
    type: choice(
      [
        { value: '1.5', doc: 'Stream runs pandas 1.5.' },
        { value: '2', doc: 'Stream runs some version of pandas 2.' },
        { value: '2.0', doc: 'Stream runs pandas 2.0.' },
        { value: '2.1', doc: 'Stream runs pandas 2.1.' },
        { value: '2.2', doc: 'Stream runs pandas 2.2, the first to take ME, QE and YE.' },
        { value: '2.3', doc: 'Stream runs pandas 2.3.' },
        { value: '3', doc: 'Stream runs pandas 3.' },
      ],
      [
        [/^1\.5(?:\.(?:\d+|x))+$/, '1.5'],
        [/^2\.0(?:\.(?:\d+|x))+$/, '2.0'],
        [/^2\.1(?:\.(?:\d+|x))+$/, '2.1'],
        [/^2\.2(?:\.(?:\d+|x))+$/, '2.2'],
        [/^2\.3(?:\.(?:\d+|x))+$/, '2.3'],
        [/^2(?:\.(?:\d+|x))+$/, '2'],
        [/^3(?:\.(?:\d+|x))+$/, '3'],
      ],
    ),
  },
  data: {
    field: 'data',
    key: 'data',
    label: 'Data',
    doc: 'A CSV or .xlsx export for the preview and replays. The path counts from the folder of the file that records it.',
    unset: 'generated channels',
    example: '"exports/march.csv"',
    type: text,
  },
  channels: {
    field: 'channels',
    key: 'channels',
    label: 'Channels',
    doc: 'Which tag of the export feeds each input.',
    unset: 'none',
    example: '{ x1 = "FT-101.PV" }',
    type: tableOf(text),
  },
  sheet: {
    field: 'sheet',
    key: 'sheet',
    label: 'Sheet',
    doc: 'Which sheet of an .xlsx export to read.',
    unset: 'the only one with timestamps',
    example: '"March"',
    type: text,
  },
  separator: {
    field: 'separator',
    key: 'separator',
    label: 'Separator',
    doc: 'What stands between the cells of a CSV export.',
    unset: 'read from the export',
    example: '"semicolon"',
    type: choice(
      [
        { value: 'comma', doc: 'Time,Flow' },
        { value: 'semicolon', doc: 'Time;Flow' },
        { value: 'tab', doc: 'A tab, as in text copied from Excel.' },
        { value: 'bar', doc: 'An upright bar.' },
        { value: 'space', doc: 'One or more spaces.' },
      ],
      [
        [/^,$/, 'comma'],
        [/^;$/, 'semicolon'],
        [/^\\t$/, 'tab'],
        [/^(?:\||pipe)$/, 'bar'],
      ],
    ),
  },
  headerRow: {
    field: 'headerRow',
    key: 'header-row',
    label: 'Header row',
    doc: "The line of the export that has the columns' names, or 0 if none has.",
    unset: 'read from the export',
    example: '3',
    type: number((line) => Number.isInteger(line) && line >= 0 && line <= 10_000, 'a line number, or 0 for no header'),
  },
  roles: {
    field: 'roles',
    key: 'roles',
    label: 'Column roles',
    doc: "What the export's columns hold. Give a column's name, or its number from 1. List only those that are read wrongly.",
    unset: 'read from the export',
    example: '{ Well = "tag" }',
    type: tableOf(
      choice([
        { value: 'time', doc: 'The timestamp, or a part of it.' },
        { value: 'zone', doc: "The row's time zone, or its offset from UTC." },
        { value: 'tag', doc: "The tag's name, or a part of it." },
        { value: 'value', doc: 'Readings.' },
        { value: 'quality', doc: 'Whether a reading is good.' },
        { value: 'arrival', doc: 'When the reading reached the historian.' },
        { value: 'unused', doc: 'Nothing that the task needs.' },
      ]),
      'column',
    ),
  },
  timestamps: {
    field: 'timestamps',
    key: 'timestamps',
    label: 'Timestamps',
    doc: "Your word on the export's timestamps, where they look wrong or are bare numbers.",
    unset: 'asked for where there is doubt',
    example: '"as-written"',
    type: choice([
      { value: 'as-written', doc: 'The hours are on a 24-hour clock, and no day and month were swapped.' },
      { value: 'digits', doc: '2026031708 is 08:00 on 17 March 2026.' },
      { value: 'unix', doc: 'They count seconds, or a fraction of one, since 1970.' },
      { value: 'serial', doc: 'They count days, as Excel does: 46098.5 is noon on 17 March 2026.' },
    ]),
  },
  timeZone: {
    field: 'timeZone',
    key: 'time-zone',
    label: 'Time zone',
    doc: "The zone of the export's times, where they carry no offset.",
    unset: 'UTC',
    example: '"Europe/Berlin"',
    type: text,
  },
  dateOrder: {
    field: 'dateOrder',
    key: 'date-order',
    label: 'Date order',
    doc: 'How to read a date such as 03/04/26, where the export does not show.',
    unset: 'read from the export',
    example: '"day-first"',
    type: choice([
      { value: 'day-first', doc: '03/04/26 is 3 April 2026.' },
      { value: 'month-first', doc: '03/04/26 is 4 March 2026.' },
      { value: 'year-first', doc: '03/04/26 is 26 April 2003.' },
    ]),
  },
  decimal: {
    field: 'decimal',
    key: 'decimal',
    label: 'Decimal mark',
    doc: 'How to read a number such as 1,234, where the export does not show.',
    unset: 'read from the export',
    example: '"comma"',
    type: choice([
      { value: 'point', doc: '1,234 is more than a thousand.' },
      { value: 'comma', doc: '1,234 is a little more than one.' },
    ]),
  },
  goodQuality: {
    field: 'goodQuality',
    key: 'good-quality',
    label: 'Good quality',
    doc: "The codes in the export's quality column that mean a good reading, with commas between them.",
    unset: 'the well-known codes',
    example: '"0, OK"',
    type: text,
  },
  encoding: {
    field: 'encoding',
    key: 'encoding',
    label: 'Encoding',
    doc: 'The encoding of an export that has no byte-order mark.',
    unset: 'UTF-8',
    example: '"windows-1252"',
    type: text,
  },
};

export const SETTINGS: readonly Setting[] = Object.values(SCHEMA);

export function settingOf(key: string): Setting | undefined {
  return SETTINGS.find((setting) => setting.key === key);
}
