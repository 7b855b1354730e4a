import type { Channel } from '../channel';
import { ExportError } from '../errors';
import type { ExportOptions } from './options';
import type { ExportReport } from './report';

export interface Export {
  /** Named by tag, and none of them empty. */
  readonly channels: readonly Channel[];
  readonly report: ExportReport;
}

export interface ReadOptions extends ExportOptions {
  /** Told the fraction read, from 0 to 1. */
  readonly onProgress?: (fraction: number) => void;
  readonly signal?: AbortSignal;
}

/** Reads a historian's CSV export. Rejects with an `AlignError`, or with the signal's reason. */
export async function readExport(_bytes: Uint8Array, _options: ReadOptions = {}): Promise<Export> {
  throw new ExportError('Reading exports is not built yet.');
}
