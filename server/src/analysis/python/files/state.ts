// A file that the task may write holds what an earlier run left there, and even its being there is no setting.
import { words } from '../../domain/names';
import { unknown } from '../../domain/obstacles';
import { isNone, textOf } from '../../domain/plain';
import { NO_REACH, OWN_ROW } from '../../domain/reach';
import { gapless } from '../../domain/signal';
import type { Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import { partsOf, signalOf } from '../../machine/dependence';
import { opaque, type Value } from '../../machine/values';
import { unknownResult } from '../../operations/trouble/unknown';
import { writeOpaque } from '../evaluate/opaques';
import { isUnknownCode } from '../evaluate/unknown-code';
import { absolute, isPath, textOfPath } from './path-text';

/** The calls of pandas, numpy, scipy, the plotting libraries and `logging` that write to the path that they are given. */
const SAVES =
  /^(?:to_(?:csv|json|string|markdown|pickle|parquet|feather|excel|hdf|html|latex|xml|stata|orc)|save\w*|write_(?:html|image|json)|tofile|dump|memmap|ExcelWriter|HDFStore|\w*FileHandler|basicConfig)$/;
const READS = /^(?:(?:numpy|pandas)\.(?:load|read_)|os\.(?:l?stat|access|path\.get))/;
const PATH_KEYWORDS = words(
  'path path_or_buf buf fname file filename file_name excel_writer filenames filepath_or_buffer',
);

/** Stands for a path that unknown code is given and that cannot be worked out. It is no file that the script names. */
const UNNAMED_FILE = '\0';

export function noteWrite(context: Context, path: string | undefined): void {
  context.files.noteWrite(absolute(context, path) ?? path);
}

/** The call's result, if it may depend on an earlier run. A declaration is the author's word that it is a setting. */
export function leftByEarlierRun(call: Call, path: string | undefined): Value | undefined {
  const { context, site } = call;
  if (context.isDeclared || !context.files.noteRead(absolute(context, path) ?? path)) return undefined;
  call.unread();
  const obstacle = unknown(
    site.span,
    'The task may write this file, so what it finds may come from an earlier run.',
    'If it is a setting, declare `# windowlint: history=0 future=0` here.',
  );
  const result = unknownResult(context, { ...obstacle, isOfEarlierRun: true }, [opaque(gapless(OWN_ROW))]);
  context.raising.pass({ site, reach: signalOf(result).reach, isWide: false });
  return result;
}

/** For the calls that have no model of what they do with files. */
export function noteFiles(call: Call, callee: Value): Value | undefined {
  const { context, site, name, args, keywords } = call;
  const isForeign = callee.kind !== 'class' && callee.kind !== 'instance' && isUnknownCode(callee);
  // A command may write any file.
  if (callee.kind === 'library' && /^(?:os\.(?:system|popen)$|subprocess\.)/.test(callee.path) && !context.isDeclared)
    noteWrite(context, undefined);
  const isOfSystem = callee.kind === 'library' && /^os\.(?:open|\w*link|mknod|mkfifo)$/.test(callee.path);
  if ((isForeign || isOfSystem) && !context.isDeclared && !/^(?:load|read)/.test(name))
    for (const given of [...args, ...keywords.values()].filter(mayBePath)) {
      const path = textOfPath(given);
      if (path === undefined) context.files.noteWrite(UNNAMED_FILE);
      else if (path !== '') noteWrite(context, path);
    }

  const isParser = name === 'read' && callee.kind === 'opaque' && callee.signal.reach === NO_REACH;
  const reads = isParser || (callee.kind === 'library' && READS.test(callee.path));
  if (!reads && !SAVES.test(name)) return undefined;
  const target = [...keywords].find(([keyword]) => PATH_KEYWORDS.has(keyword))?.[1] ?? args[0];
  if (target === undefined || isNone(target) || (name === 'dump' && !mayBePath(target))) return undefined;
  if (!reads && target.kind !== 'table') noteWrite(context, textOfPath(target));
  if (!reads) return undefined;

  const paths = target.kind === 'list' ? [...partsOf(target)].filter(mayBePath) : [target];
  const [state] = paths.flatMap((path) => leftByEarlierRun(call, textOfPath(path)) ?? []);
  if (state && callee.kind === 'opaque') writeOpaque(context, site, callee, [state]);
  return state;
}

function mayBePath(value: Value): boolean {
  return textOf(value) !== undefined || isPath(value) || (value.kind === 'opaque' && value.signal.reach === NO_REACH);
}
