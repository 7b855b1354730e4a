import type { ParsedScript } from '../syntax/parse';
import { rowGapOf } from '../task/gaps';
import type { TaskSettings } from '../task/settings';
import type { Span } from '../text/span';
import { unknown } from './domain/obstacles';
import { keyOfPlace } from './domain/place';
import {
  extend,
  NO_REACH,
  obstaclesOf,
  OWN_ROW,
  stepsOf,
  union,
  unionOf,
  type Reach,
  type Window,
} from './domain/reach';
import { windowExample } from './explain/examples';
import { Context, type Interpreter } from './machine/context';
import { partsOf, signalOf } from './machine/dependence';
import { Hindsight } from './machine/hindsight';
import { limitIn } from './machine/limits';
import { settled, type Value } from './machine/values';
import { needsOf } from './needs';
import { seenAcrossColumns } from './operations/bins/spread-columns';
import { asWritten } from './operations/rows/ties';
import { ALL } from './operations/tables/subscripts';
import { guardsOfUncaught, reachOfGuards } from './operations/trouble/length-guards';
import { conditionsOfOutputs, reachAsWritten } from './operations/trouble/outputs';
import { repeatedly } from './python/control/loops';
import { executeBlock } from './python/control/statements';
import { getAttribute } from './python/evaluate/attributes';
import { callValue } from './python/evaluate/calls';
import { evaluateFormula } from './python/evaluate/formulas';
import { setItem } from './python/evaluate/items';
import { RunningScript } from './python/script';
import { namesOf, type Analysis, type Declaration, type Obstacle, type Step, type WindowUse } from './result';
import { ALONE, type Resolver } from './sources';

/** Runs the script over abstract values, and reads off how far each output reaches. */
export function analyse(
  parsed: ParsedScript,
  settings: TaskSettings,
  declarations: readonly Declaration[],
  resolver = ALONE,
): Analysis {
  const withRowGap = (maxGap: number | undefined): Analysis =>
    interpret(parsed, { ...settings, maxGap }, declarations, resolver);
  // Which inputs the script reads shows only once it has run. Mostly they are those that have a `max-gap`.
  const likely = rowGapOf(settings, typeof settings.maxGap === 'object' ? [...settings.maxGap.keys()] : []);
  const first = withRowGap(likely);
  const actual = rowGapOf(settings, namesOf(first.inputs));
  return actual === likely ? first : withRowGap(actual);
}

/** Here `max-gap` is the longest time between two rows. */
function interpret(
  parsed: ParsedScript,
  settings: TaskSettings,
  declarations: readonly Declaration[],
  resolver: Resolver,
): Analysis {
  for (let known = new Hindsight(); ;) {
    try {
      return analyseWith(parsed, settings, declarations, resolver, known);
    } catch (error) {
      if (!(error instanceof Hindsight)) throw error;
      known = error;
    }
  }
}

function analyseWith(
  parsed: ParsedScript,
  settings: TaskSettings,
  declarations: readonly Declaration[],
  resolver: Resolver,
  known: Hindsight,
): Analysis {
  const interpreter: Interpreter = {
    call: (callee, args, site, keywords) => callValue(context, site, callee, args, keywords),
    attribute: (value, name, site) => getAttribute(context, site, value, name),
    overwrite: (target, value, site) => setItem(context, site, target, ALL, value),
    evaluateFormula: (formula, column, site) =>
      evaluateFormula(context, context.scope ?? script.scope, site, formula, column),
    repeatedly: (site, action) => repeatedly(context, site, action),
  };
  const context: Context = new Context(
    parsed,
    settings,
    declarations,
    resolver,
    known,
    interpreter,
    (own) => new RunningScript(own, parsed),
  );
  const { script } = context;
  const stopped = run(context, parsed);

  const perRow = context.usesInputsAsNumbers && !context.usesInputsAsTables && stopped === undefined;
  const written = [...script.outputs].map(([name, span]) => {
    const reach = stopped ? blocked(stopped) : reachOfOutput(name, span, script.scope.own(name));
    return {
      name,
      span,
      reach: perRow && !obstaclesOf(reach).some(isOutsideRow) ? OWN_ROW : reach,
    };
  });
  const own = unionOf(written.map(({ reach }) => reach));
  const mayStop = perRow
    ? []
    : guardsOfUncaught(
        context,
        written.map(({ name }) => script.scope.own(name)),
      );
  // A line that already leaves the script with no number needs no second report.
  const isBlocked = obstaclesOf(own).some(({ amount }) => amount === undefined);
  const stops = mayStop.filter(({ isLastResort }) => !(isBlocked && isLastResort));
  const guarded = reachOfGuards([...context.guards, ...stops], own);
  const outputs = written.map(({ name, span, reach }) => ({ name, span, reach: union(reach, guarded) }));
  const missing = unknown(
    { start: 0, end: 0 },
    'The script assigns no output.',
    'Assign y1, or list the outputs in the settings block.',
  );
  const reach = outputs.length > 0 ? unionOf(outputs.map((output) => output.reach)) : blocked(stopped ?? missing);
  const recorded = context.windows;
  let windows: WindowUse[] | undefined;
  return {
    inputs: [...script.inputs.values()].map(({ name, span }) => ({ name, span })),
    outputs: outputs.map(({ name, span, reach: its }) => ({
      name,
      span,
      ...needsOf(its),
      conditions: conditionsOfOutputs([its]),
    })),
    needs: needsOf(reach),
    conditions: conditionsOfOutputs(outputs.map((output) => output.reach)),
    mayImportInputs: script.scope.starred.some(
      (module) => !/^(?:numpy|pandas|scipy|math|statistics|datetime)\b/.test(module),
    ),
    perRow,
    isCutShort: stopped !== undefined,
    // Diagnostics seldom need these.
    windows: () => (windows ??= stopped ? [] : windowsOf(recorded, reach)),
    frequencyProblems: [...context.problems.values()],
    usedDeclarations: stopped ? new Set(declarations) : context.declarations.used,
    shortDeclarations: context.declarations.shorterThan(outputs.map((output) => output.reach)),
  };
}

/** A per-row script sees one row, so only text that does not parse or what an earlier run left can hide a window. */
function isOutsideRow({ cause, isOfEarlierRun }: Obstacle): boolean {
  return cause === 'syntax-error' || isOfEarlierRun === true;
}

/** Returns why the script could not be followed to its end, if it could not. */
function run(context: Context, { module }: ParsedScript): Obstacle | undefined {
  try {
    executeBlock(context, context.script.scope, module.d.statements);
    return undefined;
  } catch (error) {
    const reason = limitIn(error);
    context.script.guessInputsAndOutputs();
    return unknown(context.current, reason, 'Simplify this part of the script.');
  }
}

function blocked(obstacle: Obstacle): Reach {
  return extend(NO_REACH, { history: obstacle, future: obstacle }, { span: obstacle.span, label: '', effect: '' });
}

function reachOfOutput(name: string, span: Span, value: Value | undefined): Reach {
  if (value === undefined) return NO_REACH;
  const output = settled(value);
  if (output.kind === 'choice')
    return unionOf([output.condition, ...output.options.map((option) => reachOfOutput(name, span, option))]);
  if (output.kind === 'table') {
    const { timeline, columns } = seenAcrossColumns(output.cell.value, 'written');
    return columns.length > 0
      ? unionOf(columns.map(({ signal }) => reachAsWritten(timeline, asWritten(timeline, signal))))
      : timeline.existence;
  }
  const { reach } = signalOf(output);
  const isUnfinished = [...partsOf(output)].some(
    ({ kind }) => kind === 'native' || kind === 'function' || kind === 'library' || kind === 'class',
  );
  return isUnfinished
    ? union(
        reach,
        blocked(
          unknown(span, `${name} is not a table or a number.`, 'Finish the call, with a statistic such as mean().'),
        ),
      )
    : reach;
}

function withExample(step: Step, { history, future }: Window): Step {
  if (step.example || typeof history !== 'number' || typeof future !== 'number' || history + future <= 0) return step;
  return { ...step, example: () => windowExample('result', history, future) };
}

/** Only an editor asks for a window's needs, and only for the windows in view. */
class LazyWindowUse implements WindowUse {
  readonly step: Step;

  constructor(
    private readonly written: Step,
    readonly reachesOutput: boolean,
    private readonly window: Window,
    private readonly reach: Reach,
  ) {
    this.step = withExample(written, window);
  }

  get own(): WindowUse['own'] {
    return needsOf(extend(OWN_ROW, this.window, this.written));
  }

  get running(): WindowUse['running'] {
    return needsOf(this.reach);
  }
}

function windowsOf(windows: Context['windows'], reach: Reach): WindowUse[] {
  const used = stepsOf(reach);
  const distinct = new Map<string, WindowUse>();
  for (const [step, { own, running }] of windows) {
    const key = `${keyOfPlace(step.span)} ${step.label} ${step.effect}`;
    const reachesOutput = used.has(step);
    if (step.effect === '' || (distinct.has(key) && !reachesOutput)) continue;
    distinct.set(key, new LazyWindowUse(step, reachesOutput, own, running));
  }
  return [...distinct.values()];
}
