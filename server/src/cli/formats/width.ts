export type WidthOf = (text: string) => number;

/** The columns that a text fills on a terminal. The library is slow to load, so it is left out if all are ASCII. */
export async function widthsFor(texts: readonly string[]): Promise<WidthOf> {
  const isAscii = (text: string): boolean => /^[\t -~]*$/.test(text);
  const library = texts.every(isAscii) ? undefined : (await import('string-width')).default;
  return (text) => (library && !isAscii(text) ? library(text) : text.length);
}
