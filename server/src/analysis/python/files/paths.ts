// `os.path` and `pathlib`, as far as they build the path of a config file.
import { basename, dirname, extname, normalize, parse, sep } from 'node:path';
import type { Operator } from '../../domain/fold';
import { byName, words } from '../../domain/names';
import { constant, numberOf } from '../../domain/plain';
import { NO_REACH } from '../../domain/reach';
import { fresh, type FunctionModel, type Model } from '../../library/family';
import type { Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import { method, tuple, type Native, type Value } from '../../machine/values';
import { SETTING } from '../../operations/trouble/unknown';
import type { AddedFolder } from '../../sources';
import { OPEN_OPTIONS, openFile, readWhole } from './open-files';
import { someSetting } from './outside';
import { absolute, isPath, joined, textOfPath } from './path-text';
import { leftByEarlierRun, noteWrite } from './state';

const SEPARATORS = sep === '/' ? /\// : /[\\/]/;

const PARTS_OF_PATH = words('parts suffixes anchor drive root is_absolute relative_to with_stem as_uri match');

function pathValue(text: string | undefined): Native {
  const own = text === undefined ? undefined : tidied(text);
  const source = own === undefined ? SETTING : constant(own);
  const self: Native = { kind: 'native', name: 'Path', source, attribute: (name) => memberOfPath(self, own, name) };
  return self;
}

/** `/` joins paths. To any other operator, a path is some setting. */
export function onPaths(operator: Operator, left: Value, right: Value): Value | undefined {
  const isPart = (value: Value): boolean => signalOf(value).reach === NO_REACH;
  if (!(isPath(left) || isPath(right)) || !isPart(left) || !isPart(right)) return undefined;
  return operator === '/' ? pathValue(joined([left, right].map(textOfPath))) : SETTING;
}

/** pathlib drops `.` and doubled separators, and keeps `..`. */
function tidied(text: string): string {
  const { root } = parse(text);
  const parts = text.slice(root.length).split(SEPARATORS);
  return root + parts.filter((part) => part !== '' && part !== '.').join(sep) || '.';
}

function memberOfPath(self: Native, text: string | undefined, name: string): Value | undefined {
  const callable = (parameters: string, model: (call: Call) => Value): Value =>
    method(name, self, (call) => call.bind(parameters, model));
  const deriving = (derive: (parts: (string | undefined)[], context: Context) => string | undefined): Value =>
    callable('*args ~strict', (call) => pathFrom(call, derive(call.restValues().map(textOfPath), call.context)));
  const file = text === '.' ? '' : text && basename(text);
  const stem = file && basename(file, extname(file));
  switch (name) {
    case 'parent':
      return pathValue(text && dirname(text));
    case 'parents':
      return { kind: 'native', name, item: (key) => pathValue(ancestorOf(text, numberOf(key))) };
    case 'name':
    case 'stem':
    case 'suffix':
      return file === undefined ? SETTING : constant({ name: file, stem: stem!, suffix: extname(file) }[name]);
    case 'resolve':
    case 'absolute':
      return deriving((_, context) => absolute(context, text));
    case 'expanduser':
      return deriving(() => (text?.startsWith('~') ? undefined : text));
    case 'joinpath':
      return deriving((parts) => joined([text, ...parts]));
    case 'with_name':
      return deriving(([other]) => joined([text && dirname(text), other]));
    case 'with_suffix':
      return deriving(([suffix]) =>
        joined([text && dirname(text), suffix === undefined ? suffix : `${stem}${suffix}`]),
      );
    case 'as_posix':
      return callable('', () => (text === undefined ? SETTING : constant(text.replaceAll(sep, '/'))));
    case 'rename':
    case 'replace':
      return callable('target', (call) => change(call, [text, textOfPath(call.given('target'))]));
    default:
      return PARTS_OF_PATH.has(name) ? SETTING : fileMember(text, name);
  }
}

/** The methods of a path that go to its file. A setting that has one of these is taken for a path. */
export function fileMember(text: string | undefined, name: string): Value | undefined {
  const model = FILE_METHODS.get(name);
  return model && method(name, undefined, (call) => call.bind(model.parameters, (own) => model.run(own, text)));
}

function lookFor(call: Call, path: string | undefined): Value {
  return leftByEarlierRun(call, path) ?? someSetting(call);
}

/** Unless it is told not to, it raises on what an earlier run has done. */
function change(call: Call, paths: readonly (string | undefined)[]): Value {
  const mayRaise =
    call.context.raising.isWatched &&
    /^(?:mk|make|rm|re|un)/.test(call.name) &&
    ![...call.keywords.keys()].some((name) => name.endsWith('_ok'));
  for (const path of paths) noteWrite(call.context, path);
  if (mayRaise) leftByEarlierRun(call, paths[0]);
  call.unread();
  return SETTING;
}

const FILE_METHODS = byName<Model<(call: Call, path: string | undefined) => Value>>({
  open: fresh(OPEN_OPTIONS, openFile),
  'read_text read_bytes': fresh('encoding ~errors newline', (call, path) =>
    readWhole(call, path, call.name === 'read_bytes'),
  ),
  'exists is_file is_dir': fresh('**', lookFor),
  // A file that is opened to append to it starts where an earlier run ended.
  'tell seek truncate': fresh('*args', lookFor),
  'write_text write_bytes touch mkdir unlink rmdir': fresh('*args **', (call, path) => change(call, [path])),
});

function ancestorOf(path: string | undefined, steps: number | undefined): string | undefined {
  if (path === undefined || steps === undefined || steps < 0 || dirname(path) === path) return undefined;
  return steps === 0 ? dirname(path) : ancestorOf(dirname(path), steps - 1);
}

function pathFrom(call: Call, text: string | undefined): Value {
  if (text === undefined) someSetting(call);
  return pathValue(text);
}

/** Unlike Node's, these take a separator at the end to be followed by an empty name. */
function split(path: string): [head: string, tail: string] {
  const tail = path.split(SEPARATORS).at(-1)!;
  const head = path.slice(0, path.length - tail.length);
  return [head === parse(head).root ? head : head.replace(/[\\/]+$/, ''), tail];
}

function onText(derive: (path: string, context: Context) => string | string[] | undefined): Model<FunctionModel> {
  return fresh('path|p * ~strict', (call) => {
    const path = textOfPath(call.given('path'));
    const result = path === undefined ? undefined : derive(path, call.context);
    if (result === undefined) return someSetting(call);
    return typeof result === 'string' ? constant(result) : tuple(result.map(constant));
  });
}

const textOrSetting = (call: Call, text: string | undefined): Value =>
  text === undefined ? someSetting(call) : constant(text);

/** Windows would log in to a server to look at its share, so code alone cannot name one. */
function addFolder(call: Call, place: AddedFolder['place']): Value {
  const path = absolute(call.context, textOfPath(call.given('path')));
  const isKnown = path !== undefined && !path.startsWith('\\\\');
  call.context.files.addFolder(isKnown ? path : undefined, place);
  return isKnown ? SETTING : someSetting(call);
}

function changing(parameters: string, ...changed: readonly string[]): Model<FunctionModel> {
  return fresh(`${parameters} *args **`, (call) =>
    change(
      call,
      changed.map((name) => textOfPath(call.given(name))),
    ),
  );
}

export const PATHS = byName<Model<FunctionModel>>({
  'pathlib: Path PurePath': fresh('*args', (call) => pathFrom(call, joined(call.restValues().map(textOfPath)))),
  'pathlib.Path: cwd': fresh('', ({ context }) => pathValue(absolute(context, '.'))),
  'pathlib.Path: home': fresh('', () => pathValue(undefined)),
  'os.path: exists lexists isfile isdir': fresh('path|s', (call) => lookFor(call, textOfPath(call.given('path')))),
  'os: mkdir makedirs remove unlink rmdir': changing('path|name', 'path'),
  'os: rename replace': changing('src dst', 'src', 'dst'),
  'shutil: move': changing('src dst', 'src', 'dst'),
  'shutil: copy copy2 copyfile': changing('src dst', 'dst'),
  'os: getcwd': fresh('', (call) => textOrSetting(call, absolute(call.context, '.'))),
  'os: chdir': fresh('path', (call) => {
    const { context } = call;
    context.files.hasMoved ||= absolute(context, textOfPath(call.given('path'))) !== absolute(context, '.');
    return SETTING;
  }),
  'sys.path: append': fresh('path', (call) => addFolder(call, 'last')),
  'sys.path: insert': fresh('index path', (call) => {
    const index = numberOf(call.given('index')) ?? 0;
    return addFolder(call, index === 0 ? 'first' : index > 0 ? 'second' : 'last');
  }),
  'os: fspath': onText((path) => path),
  'os.path: join': fresh('*args', (call) => textOrSetting(call, joined(call.restValues().map(textOfPath)))),
  'os.path: dirname': onText((path) => split(path)[0]),
  'os.path: basename': onText((path) => split(path)[1]),
  'os.path: split': onText(split),
  'os.path: splitext': onText((path) => {
    const suffix = extname(split(path)[1]);
    return [path.slice(0, path.length - suffix.length), suffix];
  }),
  'os.path: abspath realpath': onText((path, context) => absolute(context, path)),
  'os.path: normpath': onText((path) => tidied(normalize(path))),
});
