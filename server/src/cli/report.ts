export async function runReport(_argv: readonly string[]): Promise<number> {
  return 2;
}
