import type { TaskSettings } from '../task/settings';
import type { Advice } from './advise';
import { isLongEnough, type Status } from './status';

type Figures = Pick<Advice, 'recommended' | 'lag'>;

/**
 * What a list of tasks asks for. A recommendation is rounded up, so 55min may do where it says 1h, and a list must
 * not ask to lengthen an offset that is long enough.
 */
export function withoutRounding(status: Status, settings: TaskSettings, figures: Figures): Figures {
  const { startOffset, holdBack } = figures.recommended;
  const { lag } = figures;
  if (!isLongEnough(status) || startOffset === undefined || holdBack === undefined) return figures;
  const kept = Math.min(holdBack, settings.holdBack ?? 0);
  return {
    recommended: { startOffset: Math.min(startOffset, settings.startOffset ?? 0), holdBack: kept },
    lag: { ...lag, recommended: lag.recommended && lag.recommended - holdBack + kept },
  };
}
