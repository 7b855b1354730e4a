export async function runCheck(_argv: readonly string[]): Promise<number> {
  return 2;
}
