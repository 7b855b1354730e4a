export async function runReplay(_argv: string[]): Promise<number> {
  return 2;
}
