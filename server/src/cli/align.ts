export async function runAlign(_argv: string[]): Promise<number> {
  return 2;
}
