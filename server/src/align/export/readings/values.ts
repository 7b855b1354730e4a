// From the text of a reading to its number.
import { AmbiguousExportError } from '../../errors';
import { quote } from '../../quote';
import type { DecimalMark } from '../options';
import { clean } from '../cells/csv';

// A spreadsheet writes TRUE and FALSE in its own language.
const ON = /^(?:on|true|yes|running|active|wahr|vrai|verdadero|verdadeiro|vero|waar)$/i;
const OFF = /^(?:off|false|no|stopped|inactive|falsch|faux|falso|onwaar)$/i;

/** 1,234 and 1.234 are a little over one in some countries and over a thousand in others. */
const DOUBTFUL = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const WITH_POINT = /^[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|[1-9]\d{0,2}(?:[,' ’]\d{3})+(?:\.\d*)?)$/i;
const WITH_COMMA = /^[-+]?(?:(?:\d+(?:,\d*)?|,\d+)(?:e[-+]?\d+)?|[1-9]\d{0,2}(?:[.' ’]\d{3})+(?:,\d*)?)$/i;
/** Spreadsheets and ledgers write −7 as (7) or 7-. */
const OTHER_MINUS = /^(?:\(([\d.,' ’]+)\)|([\d.,' ’]+)-|−(.+))$/;

const POWERS_OF_TEN = Array.from({ length: 16 }, (_, exponent) => Number(`1e${exponent}`));

interface Cell {
  readonly text: string;
  readonly line: number;
}

/** Reads values, taking doubtful ones by one decimal mark, and keeps what the others show about the true mark. */
export class ValueReader {
  /** For each mark, the first value that proves it to be decimal, and the first doubtful value that holds it. */
  private readonly proof: Record<DecimalMark, Cell | undefined> = { point: undefined, comma: undefined };
  private readonly doubt: Record<DecimalMark, Cell | undefined> = { point: undefined, comma: undefined };

  constructor(private readonly decimal: DecimalMark = 'point') {}

  /** NaN if the text is neither a finite number nor a state such as ON. */
  read(text: string, line: number): number {
    const plain = this.readPlain(text, line);
    const value = Number.isNaN(plain)
      ? this.readAnyForm(clean(text).normalize('NFKC').replace(OTHER_MINUS, '-$1$2$3'), line)
      : plain;
    return Number.isFinite(value) ? value + 0 : NaN;
  }

  /** The mark that the values so far prove, if they agree. */
  provenMark(): DecimalMark | undefined {
    const { point, comma } = this.proof;
    return point && !comma ? 'point' : comma && !point ? 'comma' : undefined;
  }

  /** The mark of the whole file, once it is read. `usual` is the one that goes with the file's separator. */
  settle(usual: DecimalMark | undefined): DecimalMark {
    const { point, comma } = this.doubt;
    const doubt = usual === 'point' ? (comma ?? point) : (point ?? comma);
    if (!doubt) return this.decimal;
    const proven = this.provenMark();
    // One stray cell must not make every usual value a thousand times larger.
    if (proven && (!usual || proven === usual || !this.doubt[usual])) return proven;
    if (usual && !proven && doubt === this.doubt[usual]) return usual;
    const { text, line } = doubt;
    const message = `The mark in ${quote(text)} on line ${line} could be a decimal mark or could group thousands.`;
    throw new AmbiguousExportError(message, 'decimal', text, ['point', 'comma']);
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
      (isDoubtful ? this.doubt : this.proof)[mark] ??= { text, line };
      if (isShort && (!isDoubtful || mark === this.decimal)) digits /= POWERS_OF_TEN[decimals]!;
    }
    if (!isShort) return Number(text.replace(',', '.'));
    return start === 1 ? -digits : digits;
  }

  private readAnyForm(text: string, line: number): number {
    if (DOUBTFUL.test(text)) return this.readPlain(text.replace('+', ''), line);
    if (WITH_POINT.test(text)) {
      if (/[.,]/.test(text)) this.proof.point ??= { text, line };
      return Number(text.replace(/[,' ’]/g, ''));
    }
    if (WITH_COMMA.test(text)) {
      this.proof.comma ??= { text, line };
      return Number(text.replace(/[.' ’]/g, '').replace(',', '.'));
    }
    return ON.test(text) ? 1 : OFF.test(text) ? 0 : NaN;
  }
}

export function isValue(text: string): boolean {
  return !Number.isNaN(new ValueReader().read(text, 0));
}
