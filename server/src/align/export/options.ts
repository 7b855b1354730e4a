// How an export is to be read. Each is a setting and an option of the same name; the file decides those that are absent.
import type { TaskSettings } from '../../task/settings';

export const EXPORT_FIELDS = [
  'sheet',
  'separator',
  'headerRow',
  'roles',
  'timestamps',
  'timeZone',
  'dateOrder',
  'decimal',
  'goodQuality',
  'encoding',
] as const;

export type ExportOptions = Pick<TaskSettings, (typeof EXPORT_FIELDS)[number]>;
export type DateOrder = NonNullable<ExportOptions['dateOrder']>;
export type DecimalMark = NonNullable<ExportOptions['decimal']>;
export type Separator = NonNullable<ExportOptions['separator']>;
export type TimestampForm = NonNullable<ExportOptions['timestamps']>;

/** Two readings of one file give the same result if their keys are the same. */
export function keyOfReading(options: ExportOptions): string {
  return JSON.stringify(
    EXPORT_FIELDS.map((field) => (field === 'roles' ? [...(options.roles ?? [])] : options[field])),
  );
}

/** The readings to keep. The nearest on either side of the period is kept too, as alignment needs it. */
export interface Selection {
  /** In any letter case. One that the file lacks is no fault. A file's only tag is kept under any name. */
  readonly tags?: readonly string[];
  readonly from?: number;
  readonly to?: number;
}
