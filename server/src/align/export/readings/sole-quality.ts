// With one quality code throughout there is no good one to compare it with, so the column's name has to say what it means.
import type { Channel } from '../../channel';
import { AmbiguousExportError } from '../../errors';
import { quote } from '../../quote';

const NAMES_QUALITY = /qual|calidad|kwaliteit|(?<![a-z])q(?![a-z])/i;
const NAMES_OPC_DA = /opc(?![ _-]?ua)|integrity/i;
const NAMES_FLAG = /good|validity/i;

/** Throws where the code may well be a bad one. Gives a note where it was taken as good, but could be bad. */
export function checkSoleQuality(
  code: string | undefined,
  columnName: string,
  channels: readonly Channel[],
): string | undefined {
  if (code === undefined) return undefined;
  const ask = (meaning: string): never => {
    const message = `The quality is ${quote(code)} throughout, which is ${meaning}. No reading is good unless that code is.`;
    throw new AmbiguousExportError(message, 'goodQuality', code, [code]);
  };
  const meaning = badMeaningOf(Number(code), columnName);
  if (meaning) ask(meaning);
  if (Number(code) !== 0 || !NAMES_QUALITY.test(columnName)) return undefined;
  // A source that is Bad repeats its last value.
  if (areFrozen(channels)) ask('Bad in OPC DA, and no value changes');
  return `Took the quality ${quote(code)} as good, as in OPC UA and AVEVA Historian. It is Bad in OPC DA.`;
}

function badMeaningOf(code: number, columnName: string): string | undefined {
  // The top two of 32 bits give the severity, so a signed column shows Bad as negative.
  if (code >= 2 ** 31 || code <= -(2 ** 30)) return 'Bad in OPC UA';
  if (code >= 2 ** 30) return 'Uncertain in OPC UA';
  if (code === 0 && NAMES_FLAG.test(columnName)) return 'false';

  const isOpcDa = NAMES_OPC_DA.test(columnName);
  if (!isOpcDa && !NAMES_QUALITY.test(columnName)) return undefined;
  // Each of 0 to 3 is good in some historian.
  if (code >= (isOpcDa ? 0 : 4) && code <= 35) return 'Bad in OPC DA';
  if (code >= 64 && code <= 91) return 'Uncertain in OPC DA';
  return isOpcDa && !Number.isNaN(code) ? 'not Good in OPC DA' : undefined;
}

function areFrozen(channels: readonly Channel[]): boolean {
  const repeats = channels.some(({ values }) => values.length > 1);
  return repeats && channels.every(({ values }) => values.every((value) => value === values[0]));
}
