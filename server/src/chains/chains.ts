import type { CheckResult } from '../check/check-script';
import type { Links } from './links';
import { supplyOf, unknownSupply } from './supply';
import type { Supply, Upstream } from './upstream';

const MAX_NAMED = 4;

/** Passes what is found in each task on to its readers. Go through `links.order`: ask `upstreamOf`, check, `record`. */
export class Chains {
  private readonly supplies = new Map<string, Supply | undefined>();

  constructor(readonly links: Links) {}

  upstreamOf(path: string): Upstream {
    const cycle = this.links.cycleOf(path);
    const isInCycle = (writer: string): boolean => cycle !== undefined && this.links.cycleOf(writer) === cycle;
    const links = this.links.into(path);
    const feeds = links.flatMap((link) => {
      const supply = isInCycle(link.writer) ? undefined : this.supplies.get(link.writer);
      return supply ? { ...link, supply } : [];
    });
    const tag = links.find(({ writer }) => isInCycle(writer))?.tag ?? '';
    return { feeds, cycle: cycle && { names: cycle.slice(0, MAX_NAMED).map(nameOf), size: cycle.length, tag } };
  }

  has(path: string): boolean {
    return this.supplies.has(path);
  }

  record(path: string, result: CheckResult): void {
    if (result.kind === 'not-a-task' || this.links.readersOf(path).length === 0) this.supplies.set(path, undefined);
    else this.supplies.set(path, result.kind === 'task' ? supplyOf(nameOf(path), result) : unknownSupply(nameOf(path)));
  }
}

/** What a message calls a task. */
export function nameOf(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}
