// Lists of names, written with spaces between them.

export function byName<Model>(models: Readonly<Record<string, Model>>): Map<string, Model> {
  const named = new Map<string, Model>();
  for (const [key, model] of Object.entries(models)) {
    const names = key.trim().split(/\s+/);
    const prefix = names[0]?.endsWith(':') ? `${names.shift()?.slice(0, -1)}.` : '';
    for (const name of names) named.set(prefix + name, model);
  }
  return named;
}

export function words(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}
