// Which tasks feed which. No step recurses, since a chain may be thousands of tasks long.
import { keyOfTag, type Tags } from './tags';

export interface Link {
  /** The paths of the two tasks. */
  readonly writer: string;
  readonly reader: string;
  readonly output: string;
  readonly input: string;
  /** As the reader spells it. */
  readonly tag: string;
}

export class Links {
  /** Every task that has a link, each after all that it reads from. The tasks of a cycle stand together. */
  readonly order: string[] = [];
  private readonly inward = new Map<string, Link[]>();
  private readonly outward = new Map<string, Link[]>();
  private readonly places = new Map<string, number>();
  private readonly cycles = new Map<string, readonly string[]>();

  /** `tasks` is keyed by path. */
  constructor(tasks: ReadonlyMap<string, Tags>) {
    const writers = new Map<string, Pick<Link, 'writer' | 'output'>[]>();
    for (const [writer, { writes }] of tasks) {
      for (const [output, tag] of writes) append(writers, keyOfTag(tag), { writer, output });
    }
    for (const [reader, { reads }] of tasks) {
      for (const [input, tag] of reads) {
        for (const source of writers.get(keyOfTag(tag)) ?? []) {
          const link = { ...source, reader, input, tag };
          append(this.inward, reader, link);
          append(this.outward, source.writer, link);
        }
      }
    }
    const linked = [...tasks.keys()].filter((path) => this.inward.has(path) || this.outward.has(path));
    // Kosaraju's two passes: the second finds the cycles, and meets each group after those that feed it.
    const [seen, placed] = [new Set<string>(), new Set<string>()];
    const finished = linked.toReversed().flatMap((path) => finishOrder(path, (it) => this.readersOf(it), seen));
    for (const path of finished.toReversed()) {
      const group = finishOrder(path, (it) => this.writersOf(it), placed);
      const isCycle = group.length > 1 || this.writersOf(path).includes(path);
      for (const member of group) {
        this.places.set(member, this.order.push(member));
        if (isCycle) this.cycles.set(member, group);
      }
    }
  }

  into(path: string): readonly Link[] {
    return this.inward.get(path) ?? [];
  }

  writersOf(path: string): string[] {
    return [...new Set(this.into(path).map(({ writer }) => writer))];
  }

  readersOf(path: string): string[] {
    return [...new Set(this.outward.get(path)?.map(({ reader }) => reader))];
  }

  /** The tasks that feed each other in a ring with this one, itself among them. */
  cycleOf(path: string): readonly string[] | undefined {
    return this.cycles.get(path);
  }

  /** All that it reads from, directly or not, in the order in which they must run. The search stops at those that are done. */
  allUpstreamOf(path: string, isDone: (writer: string) => boolean = () => false): string[] {
    return this.reachedFrom(path, (it) => this.writersOf(it).filter((writer) => !isDone(writer)));
  }

  /** All that must be recomputed after it, in order. */
  allDownstreamOf(path: string): string[] {
    return this.reachedFrom(path, (it) => this.readersOf(it));
  }

  /** The tasks that are joined by links, each group in order. */
  groups(): string[][] {
    const seen = new Set<string>();
    const groupOf = new Map<string, string>();
    const groups = new Map<string, string[]>();
    for (const path of this.order) {
      const joined = finishOrder(path, (it) => [...this.writersOf(it), ...this.readersOf(it)], seen);
      for (const member of joined) groupOf.set(member, path);
      append(groups, groupOf.get(path)!, path);
    }
    return [...groups.values()];
  }

  private reachedFrom(path: string, nextTo: (path: string) => string[]): string[] {
    const others = finishOrder(path, nextTo, new Set()).slice(0, -1);
    return others.sort((a, b) => this.places.get(a)! - this.places.get(b)!);
  }
}

/** A depth-first walk over what is not yet `seen`. Each task comes after those that were reached from it. */
function finishOrder(start: string, nextTo: (path: string) => string[], seen: Set<string>): string[] {
  const finished: string[] = [];
  const stack: { path: string; left: string[] }[] = [];
  const enter = (path: string): void => {
    if (!seen.has(path)) stack.push({ path, left: nextTo(path) });
    seen.add(path);
  };
  enter(start);
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const next = top.left.pop();
    if (next === undefined) finished.push(stack.pop()!.path);
    else enter(next);
  }
  return finished;
}

function append<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
