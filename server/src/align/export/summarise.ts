import { type Channel, longestGap, worstLateness } from '../channel';
import { ExportError } from '../errors';
import type { Table } from './layout/find-table';
import type { Layout } from './layout/layout';
import { describeLeftOut, type ExportReport } from './report';
import type { Scan } from './readings/scan';
import { checkSoleQuality } from './readings/sole-quality';

export interface Export {
  /** Named by tag, sorted by name, and none of them empty. */
  readonly channels: readonly Channel[];
  readonly report: ExportReport;
}

/** Throws where no reading can be trusted. */
export function summarise(all: readonly Channel[], scan: Scan, table: Table, layout: Layout): Export {
  const sorted = all.toSorted((a, b) => compareNames(a.name, b.name));
  const channels = sorted.filter(({ times }) => times.length > 0);
  const channelReports = channels.map((channel) => ({
    name: channel.name,
    events: channel.times.length,
    longestGap: longestGap(channel),
    worstLateness: worstLateness(channel),
  }));
  const qualityNote = checkSoleQuality(scan.quality.soleCode(), qualityName(table, layout), channels);
  const report: ExportReport = {
    layout: layout.tagIndex === undefined ? 'wide' : 'long',
    events: channelReports.reduce((sum, { events }) => sum + events, 0),
    notes: [...scan.repairs.map(({ note }) => note), ...(qualityNote ? [qualityNote] : [])],
    leftOut: scan.leftOut.list(),
    emptyTags: sorted.filter(({ times }) => times.length === 0).map(({ name }) => name),
    channels: channelReports,
    hasLocalTimes: scan.timeColumns.some(({ firstLocal }) => firstLocal),
    worstLateness: layout.arrival && Math.max(0, ...channelReports.map((channel) => channel.worstLateness ?? 0)),
  };
  if (channels.length === 0) throw new ExportError(['No reading can be used.', ...describeLeftOut(report)].join(' '));
  return { channels, report };
}

function qualityName({ header }: Table, { groups }: Layout): string {
  const value = groups.flatMap(({ values }) => values).find(({ qualityIndex }) => qualityIndex !== undefined);
  return header?.cells[value?.qualityIndex ?? -1] ?? '';
}

/** x2 before x10, whatever the letter case. `Intl.Collator` takes longer to load than a small file to read. */
function compareNames(a: string, b: string): number {
  const key = (name: string): string =>
    `${name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, '0'))}\0${name}`;
  return key(a) < key(b) ? -1 : 1;
}
