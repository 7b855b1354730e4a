import Papa from 'papaparse';

/**
 * A spreadsheet would run text such as `=1+1`; a leading apostrophe keeps it text. One that is set to split at
 * semicolons or tabs finds a cell after each of those too.
 */
export function textCell(text: string): string {
  const guarded = text.replace(/[;\t\r\n](?=[ "]*[=+\-@])/g, "$&'");
  return Papa.unparse([[guarded]], { quotes: /[;\t]/.test(text), escapeFormulae: /^\s*[=+\-@]|^[\t\r]/ });
}
