// Which quality codes mean a good reading. Historians disagree: 0 is good in OPC UA and bad in OPC DA.
import { AmbiguousExportError, ExportError } from '../../errors';
import { listNames } from '../../quote';
import { clean } from '../cells/csv';

const GOOD = /^(?:good|ok\b|okay|valid|normal|true$|yes$|g$|gut|bon(?:ne)?$|buen[ao]$|buon[ao]$|goed$|no ?error)/;
const BAD =
  /bad|uncertain|questionable|doubtful|suspect|invalid|error|fail|fault|timeout|stale|schlecht|mauvais|^(?:not?\b|false$|[bu]$|mal[ao]$)/;
const MOST_CODES = 1000;

/** Keeps the readings with the given codes or, with none given, all but the plainly bad; and notes the codes it meets. */
export class QualityReader {
  private readonly verdicts = new Map<string, boolean>();
  private readonly good?: ReadonlySet<string>;

  constructor(private readonly goodCodes: string | undefined) {
    if (goodCodes !== undefined) this.good = new Set(goodCodes.split(',').map(codeOf));
  }

  isGood(cell: string): boolean {
    let verdict = this.verdicts.get(cell);
    if (verdict === undefined) {
      if (this.verdicts.size === MOST_CODES) {
        throw new ExportError('The quality column holds measurements or free text, not codes. Rename or remove it.');
      }
      const code = codeOf(cell);
      verdict = this.good ? code === '' || this.good.has(code) : GOOD.test(code) || !BAD.test(code);
      this.verdicts.set(cell, verdict);
    }
    return verdict;
  }

  /** The good codes of the whole file, once it is read; the same as before if no other reading is to be left out. */
  settle(): string | undefined {
    if (this.good) return this.goodCodes;
    const kept = this.keptCodes();
    const good = kept.filter(isKnownGood);
    const unknown = kept.filter((code) => code !== '' && !good.includes(code));
    // A code that every reading carries sets none of them apart, and is judged in sole-quality.ts.
    if (unknown.length === 0 || kept.length === 1) return undefined;
    if (good.length > 0) return good.join(',');
    const message = `The quality column has ${listNames(kept)}, and does not show which of them is good.`;
    throw new AmbiguousExportError(message, 'goodQuality', unknown[0]!, unknown.slice(0, 8));
  }

  /** The one code of all the readings that were kept, unless it is known to be good. */
  soleCode(): string | undefined {
    const [code, another] = this.good ? [] : this.keptCodes();
    return code && another === undefined && !isKnownGood(code) ? code : undefined;
  }

  private keptCodes(): string[] {
    return [...new Set([...this.verdicts].filter(([, isKept]) => isKept).map(([cell]) => codeOf(cell)))];
  }
}

/** Whether these are the cells of a quality column, whatever it is called. No tag or state is called Good. */
export function areQualityCodes(cells: readonly string[]): boolean {
  const isGood = (cell: string): boolean => /^good(?:$|[\W_])/i.test(cell);
  return (
    cells.every(isGood) || (cells.some(isGood) && cells.some((cell) => BAD.test(codeOf(cell)) || isFaultText(cell)))
  );
}

/** Whether the text is what a historian or a spreadsheet writes in place of a value. */
export function isFaultText(text: string): boolean {
  return /^(?:bad|bad input|i\/o timeout|no data|comm fail|shutdown|scan off|pt created|error|null|nan|#?n\/a|-+)$/i.test(
    text,
  );
}

function codeOf(cell: string): string {
  return clean(cell)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^(\d+)[.,]0+$/, '$1')
    .replaceAll(',', ' ');
}

/** In OPC DA the top two bits of the byte are the quality, the next four its reason and the last two a limit. */
function isKnownGood(code: string): boolean {
  return GOOD.test(code) || (Number(code) >= 192 && Number(code) <= 219);
}
