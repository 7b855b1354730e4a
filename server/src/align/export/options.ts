export const DATE_ORDERS = ['day-first', 'month-first', 'year-first'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export const DECIMAL_MARKS = ['point', 'comma'] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

/** What an export may not say about itself. */
export interface ExportOptions {
  /** How to read 03/04/2026. By default the file's other dates decide. */
  readonly dateOrder?: DateOrder;
  /** How to read 1,234 and 1.234. By default the file's other values decide. */
  readonly decimal?: DecimalMark;
  /** The zone of stamps that carry no offset: an IANA name, or an offset such as +01:00. Default UTC. */
  readonly timeZone?: string;
  /** The quality codes that mean a good reading, with commas between them. By default the well-known ones. */
  readonly goodQuality?: string;
  /** The encoding of a file that has no byte-order mark, such as windows-1252. Default UTF-8. */
  readonly encoding?: string;
}
