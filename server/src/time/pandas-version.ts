/** As the settings record it. `2` is any of 2.0 to 2.3. */
export type PandasRelease = '1.5' | '2' | '2.0' | '2.1' | '2.2' | '2.3' | '3';

/** pandas 3 changed what windows, views and days mean. 1.5 treats them as 2 does. */
export type PandasVersion = 2 | 3;

/** Newest first. */
export function versionsOf(release: PandasRelease | undefined): readonly PandasVersion[] {
  return release === undefined ? [3, 2] : [release === '3' ? 3 : 2];
}

/** 2.2 brought in spellings such as `ME`. */
export function isBefore22(release: PandasRelease | undefined): boolean {
  return release === '1.5' || release === '2.0' || release === '2.1';
}
