/** `1,000` */
export function formatCount(count: number): string {
  // Not `toLocaleString`: loading the locale data takes longer than aligning a small file.
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `1 row`, `1,000 rows` */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}
