// From the text of a reading to its number.
import { AmbiguousExportError } from '../../errors';
import { quote } from '../../quote';
import type { DecimalMark } from '../options';
import { clean } from '../../cells/grid';
import { isUnit } from '../layout/column-names';

// A spreadsheet writes TRUE and FALSE in its own language.
const ON = /^(?:on|true|yes|running|active|wahr|vrai|verdadero|verdadeiro|vero|waar)$/i;
const OFF = /^(?:off|false|no|stopped|inactive|falsch|faux|falso|onwaar)$/i;

/** 1,234 and 1.234 are a little over one in some countries and over a thousand in others. */
const DOUBTFUL = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const WITH_POINT = /^[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|[1-9]\d{0,2}(?:[,' ’]\d{3})+(?:\.\d*)?)$/i;
const WITH_COMMA = /^[-+]?(?:(?:\d+(?:,\d*)?|,\d+)(?:e[-+]?\d+)?|[1-9]\d{0,2}(?:[.' ’]\d{3})+(?:,\d*)?)$/i;
/** Spreadsheets and ledgers write −7 as (7) or 7-. */
const OTHER_MINUS = /^(?:\(([\d.,' ’]+)\)|([\d.,' ’]+)-|−(.+))$/;
/** Grafana writes 21.5 °C. */
const UNIT_AFTER = /(?<=\d)(?:\s(?=\D)|(?=[%°]))(.{1,12})$/;

const POWERS_OF_TEN = Array.from({ length: 16 }, (_, exponent) => Number(`1e${exponent}`));

/** For each mark, the first value of some kind that has it, and its line. */
type Examples = Record<DecimalMark, string | undefined>;

/** Reads values, taking doubtful ones by one decimal mark, and keeps what the others show about the true mark. */
export class ValueReader {
  /** The unit that the last value was written with, if any. */
  unit = '';
  /** For each mark, the first value that proves it to be decimal, and the first doubtful value that holds it. */
  private readonly proof: Examples = { point: undefined, comma: undefined };
  private readonly doubt: Examples = { point: undefined, comma: undefined };
  /** The marks that are seen to group thousands, as the point does in 1.234,5. */
  private readonly grouping = new Set<DecimalMark>();

  constructor(private readonly decimal: DecimalMark = 'point') {}

  /** NaN if the text is neither a finite number nor a state such as ON. */
  read(text: string, line: number): number {
    this.unit = '';
    let value = this.readPlain(text, line);
    if (Number.isNaN(value)) {
      const [suffix = '', unit = ''] = UNIT_AFTER.exec(text) ?? [];
      if (isUnit(unit)) this.unit = unit;
      const number = clean(this.unit ? text.slice(0, -suffix.length) : text);
      value = this.readAnyForm(number.normalize('NFKC').replace(OTHER_MINUS, '-$1$2$3'), line);
    }
    return Number.isFinite(value) ? value + 0 : NaN;
  }

  /** The mark that the values so far prove, if they agree. */
  provenMark(): DecimalMark | undefined {
    const { point, comma } = this.proof;
    return point && !comma ? 'point' : comma && !point ? 'comma' : undefined;
  }

  /** The mark of the whole file, once it is read. `usual` is the one that goes with the file's separator. */
  settle(usual: DecimalMark | undefined): DecimalMark {
    const { doubt, proof } = this;
    if (!doubt.point && !doubt.comma) return this.decimal;
    const mark = proof.point || proof.comma ? this.provenMark() : usual;
    const other = mark === 'point' ? 'comma' : 'point';
    // One typed 1,03 must not turn every 1.025 into 1025.
    if (mark && (!doubt[other] || this.grouping.has(other))) return mark;
    const open = doubt[other] ? other : 'comma';
    const rival = proof[open === 'point' ? 'comma' : 'point'];
    const mixed = rival ? ` The file also has ${rival}.` : '';
    const message = `The mark in ${doubt[open]} could be a decimal mark or could group thousands.${mixed}`;
    throw new AmbiguousExportError(message, 'decimal', ['point', 'comma']);
  }

  /** Digits with at most one mark. */
  private readPlain(text: string, line: number): number {
    const start = text[0] === '-' ? 1 : 0;
    let digits = 0;
    let markAt = -1;
    for (let at = start; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code >= 48 && code <= 57) digits = digits * 10 + (code - 48);
      else if ((code === 46 || code === 44) && markAt < 0 && at > start) markAt = at;
      else return NaN;
    }
    if (text.length === start) return NaN;
    // With up to 15 digits both sides of the division are exact, so it rounds as `Number` does.
    const isShort = text.length <= 15;
    if (markAt > 0) {
      const mark = text[markAt] === '.' ? 'point' : 'comma';
      const decimals = text.length - markAt - 1;
      const isDoubtful = decimals === 3 && markAt - start <= 3 && text[start] !== '0';
      (isDoubtful ? this.doubt : this.proof)[mark] ??= `${quote(text)} on line ${line}`;
      if (isShort && (!isDoubtful || mark === this.decimal)) digits /= POWERS_OF_TEN[decimals]!;
    }
    if (!isShort) return Number(text.replace(',', '.'));
    return start === 1 ? -digits : digits;
  }

  private readAnyForm(text: string, line: number): number {
    if (DOUBTFUL.test(text)) return this.readPlain(text.replace('+', ''), line);
    if (WITH_POINT.test(text)) {
      if (/[.,]/.test(text)) this.proof.point ??= `${quote(text)} on line ${line}`;
      if (text.includes(',')) this.grouping.add('comma');
      return Number(text.replace(/[,' ’]/g, ''));
    }
    if (WITH_COMMA.test(text)) {
      this.proof.comma ??= `${quote(text)} on line ${line}`;
      if (text.includes('.')) this.grouping.add('point');
      return Number(text.replace(/[.' ’]/g, '').replace(',', '.'));
    }
    return ON.test(text) ? 1 : OFF.test(text) ? 0 : NaN;
  }
}

export function isValue(text: string): boolean {
  return !Number.isNaN(new ValueReader().read(text, 0));
}
