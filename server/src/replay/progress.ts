import { SECOND } from '../time/units';
import type { ReplayOptions } from './request';
import type { ReportProgress } from './simulation';

/** An estimate from less than this would jump about. */
const SETTLING_TIME = 2 * SECOND;

/** Turns the progress of each stage into that of the whole. `weights` are about how many runs each stage makes. */
export function trackProgress<Stage extends string>(
  weights: Readonly<Record<Stage, number>>,
  onProgress: ReplayOptions['onProgress'],
): (stage: Stage) => ReportProgress {
  const stages = Object.keys(weights) as Stage[];
  const weightOf = (some: readonly Stage[]): number => some.reduce((total, stage) => total + weights[stage], 0);
  const began = performance.now();
  return (stage) => {
    const [before, total] = [weightOf(stages.slice(0, stages.indexOf(stage))), weightOf(stages)];
    return (part, detail) => {
      const fraction = (before + part * weights[stage]) / total;
      const spent = performance.now() - began;
      const remaining = spent > SETTLING_TIME && fraction > 0 ? (spent * (1 - fraction)) / fraction : undefined;
      onProgress?.({ fraction, message: detail ? `${stage}: ${detail}` : stage, remaining });
    };
  };
}
