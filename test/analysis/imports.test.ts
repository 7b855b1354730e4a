import { describe, expect, test } from 'vitest';
import { analyse } from '../../server/src/analysis/analyse';
import { isFiniteNeed } from '../../server/src/analysis/result';
import { ALONE } from '../../server/src/analysis/sources';
import { parseScript } from '../../server/src/syntax/parse';
import { readDirectives } from '../../server/src/task/directives';
import { formatDuration } from '../../server/src/time/duration';

const HOUR = 3_600_000;

/** Files under `site/` count as installed. */
function run(task, files, settings = {}) {
  const asked = [];
  const sources = new Map(
    Object.entries(files).map(([name, text]) => {
      const parsed = parseScript(text);
      return [name, { path: `/${name}`, name, parsed, declarations: readDirectives(parsed, undefined).declarations }];
    }),
  );
  const findModule = (name) => {
    asked.push(name);
    for (const folder of ['', 'site/']) {
      const [base, isInstalled] = [folder + name.replaceAll('.', '/'), folder !== ''];
      const source = sources.get(`${base}/__init__.py`) ?? sources.get(`${base}.py`);
      if (source) return { kind: 'source', source, isPackage: source.name.endsWith('__init__.py'), isInstalled };
      if ([...sources.keys()].some((path) => path.startsWith(`${base}/`))) return { kind: 'namespace', isInstalled };
    }
    return ALONE.findModule(name);
  };
  const parsed = parseScript(task);
  const all = { mode: 'interval', interval: 300_000, ...settings };
  const analysis = analyse(parsed, all, readDirectives(parsed, undefined).declarations, { ...ALONE, findModule });
  const needs = Object.fromEntries(
    analysis.outputs.map(({ name, history }) => [
      name,
      isFiniteNeed(history) ? formatDuration(history.duration) : history.kind,
    ]),
  );
  return { ...analysis, ...needs, asked, reason: analysis.needs.history.obstacles?.[0].reason };
}

const smooth = (window) => `def smooth(s):\n    return s.rolling(${window}).mean()\n`;
const SMOOTH = smooth("'2h'");

describe('an import is followed', () => {
  test.each([
    ['import lib\ny1 = lib.smooth(x1)', { 'lib.py': SMOOTH }],
    ['import lib as l\ny1 = x1.pipe(l.smooth)', { 'lib.py': SMOOTH }],
    ['from lib import smooth as f\ny1 = f(x1)', { 'lib.py': SMOOTH }],
    ['from lib import *\ny1 = smooth(x1)', { 'lib.py': SMOOTH }],
    ['import p.q.m\ny1 = p.q.m.smooth(x1)', { 'p/__init__.py': '', 'p/q/m.py': SMOOTH }],
    ['import p.m as m\ny1 = m.smooth(x1)', { 'p/m.py': SMOOTH }],
    ['from p import m\ny1 = m.smooth(x1)', { 'p/__init__.py': '', 'p/m.py': SMOOTH }],
    ['from p import smooth\ny1 = smooth(x1)', { 'p/__init__.py': 'from .smooth import smooth', 'p/smooth.py': SMOOTH }],
    [
      'from p.smooth import smooth\ny1 = smooth(x1)',
      { 'site/p/__init__.py': 'from .smooth import smooth', 'site/p/smooth.py': SMOOTH },
    ],
    [
      'from p.q.m import smooth\ny1 = smooth(x1)',
      { 'p/q/m.py': `from ..c import W\n${smooth('W')}`, 'p/c.py': "W = '2h'" },
    ],
    ['import a\ny1 = a.smooth(x1)', { 'a.py': `N = 2\nimport b\n${smooth('b.W')}`, 'b.py': "import a\nW = f'{a.N}h'" }],
    ['try:\n    from lib import smooth\nexcept ImportError:\n    smooth = None\ny1 = smooth(x1)', { 'lib.py': SMOOTH }],
    ['def f(s):\n    import lib\n    return lib.smooth(s)\ny1 = f(x1)', { 'site/lib.py': SMOOTH }],
    ['import p\ny1 = p.anything(x1)', { 'p.py': `${SMOOTH}def __getattr__(name):\n    return smooth` }],
    ['import statistics\ny1 = statistics.smooth(x1)', { 'statistics.py': SMOOTH }],
  ])('%s', (task, files) => expect(run(task, files).y1).toBe('2h'));
});

describe('a module has its own variables', () => {
  const LIB = { 'lib.py': `W = '1h'\n${smooth('W')}if __name__ == '__main__':\n    W = '9h'\n` };

  test.each([
    ["import lib\nW = '4h'", '1h'],
    ["import lib\nlib.W = '4h'", '4h'],
    ["import lib\nfrom lib import W\nW = '4h'", '1h'],
    ["import os\nif os.environ.get('A'):\n    import lib\n    lib.W = '10min'\nimport lib", '1h'],
    ['import lib, overrides', '6h'],
  ])('%s', (start, history) => {
    expect(run(`${start}\ny1 = lib.smooth(x1)`, { ...LIB, 'overrides.py': "import lib\nlib.W = '6h'" }).y1).toBe(
      history,
    );
  });

  test('it sees no input, and sets no output', () => {
    const { outputs, y1 } = run('import lib\ny1 = lib.f()', { 'lib.py': 'y2 = 1\ndef f():\n    return x1' });
    expect([outputs.length, y1]).toEqual([1, 'unknown']);
  });

  test('`*` takes only what `__all__` lists', () => {
    const lib = "__all__ = ['N']\nN = 1\nW = '9h'";
    expect(run("W = '2h'\nfrom lib import *\ny1 = x1.rolling(W).mean() * N", { 'lib.py': lib }).y1).toBe('2h');
  });

  test('a sibling may register a step', () => {
    const files = {
      'site/p/__init__.py': 'from .core import run\nfrom . import steps',
      'site/p/core.py': 'STEPS = []\ndef run(s):\n    for step in STEPS:\n        s = step(s)\n    return s',
      'site/p/steps.py': `from .core import STEPS\n${SMOOTH}STEPS.append(smooth)`,
    };
    expect(run('import p\ny1 = p.run(x1)', files).y1).toBe('2h');
  });

  test.each([
    ['sets a constant', "W = '1h'", "from . import core\ncore.W = '2h'"],
    ['calls a setter', "W = '1h'\ndef use(w):\n    global W\n    W = w", "from .core import use\nuse('2h')"],
    ['imports an override', "W = '1h'", 'import overrides'],
    ['fills a dict', "D = {'w': '1h'}", "from .core import D\nD.update(w='2h')", "D['w']"],
    [
      'decorates',
      "D = {}\ndef add(f):\n    D['f'] = f",
      "from .core import add\n@add\ndef w():\n    return '2h'",
      "D['f']()",
    ],
    [
      'uses an object',
      "class C:\n    w = '1h'\n    def use(self):\n        self.w = '2h'\nc = C()",
      'from .core import c\nc.use()',
      'c.w',
    ],
  ])('a sibling that the script never uses counts where it %s', (_, core, sibling, window = 'W') => {
    const files = {
      'p/__init__.py': 'from .core import smooth\nfrom . import sibling',
      'p/core.py': `${core}\n${smooth(window)}`,
      'p/sibling.py': sibling,
      'overrides.py': "import p.core\np.core.W = '2h'",
    };
    expect(run('import p\ny1 = p.smooth(x1)', files).y1).toBe('2h');
  });

  test.each([
    "sys.path.insert(0, os.environ['LIB'])\nimport lib",
    "sys.path = ['other'] + sys.path\nimport lib",
    "sys.path[:0] = ['other']\nimport lib",
    "import lib\nif os.environ.get('A'):\n    import overrides\n    lib.W = '1h'\nimport overrides",
  ])('which code runs is in doubt after %s', (start) => {
    const files = { ...LIB, 'overrides.py': "import lib\nlib.W = '6h'" };
    expect(run(`import os, sys\n${start}\ny1 = lib.smooth(x1)`, files).y1).toBe('unknown');
  });

  test("a package's part replaces its own name", () => {
    const start = "class c:\n    W = '1h'\nfrom .c import N\n";
    const files = { 'p/__init__.py': start + smooth('c.W'), 'p/c.py': "N, W = 1, '2h'" };
    expect(run('import p\ny1 = p.smooth(x1)', files).y1).toBe('2h');
  });

  test('`from` keeps the value that it took', () => {
    const files = { 'p/__init__.py': `from .c import W\n${smooth('W')}`, 'p/c.py': "W = '2h'" };
    expect(run("import p.c\np.c.W = '1h'\ny1 = p.smooth(x1)", files).y1).toBe('2h');
  });

  test('state that a helper keeps from row to row is carried', () => {
    const lib = 'total = 0\ndef add(v):\n    global total\n    total += v\n    return total';
    expect(run("import lib\ny1 = x1['value'].apply(lib.add)", { 'site/lib.py': lib }).y1).toBe('data-dependent');
  });
});

describe('a setting that is changed by name', () => {
  const LIB = `W = '1h'\n${smooth('W')}`;
  const after = (task, rest = '', files = {}) =>
    run(`import importlib, lib, os, sys\n${task}\ny1 = lib.smooth(x1)`, { 'lib.py': LIB + rest, ...files }).y1;
  const OVERRIDE = { 'site1.py': "import lib\nlib.W = '2h'" };

  test.each([
    ["lib.__dict__.update(W='2h')"],
    ["importlib.import_module('lib').W = '2h'"],
    ['import site1', '', { 'site1.py': "import lib\nvars(lib)['W'] = '2h'" }],
    ["importlib.import_module('site1')", '', OVERRIDE],
    ["importlib.import_module('..b', 'p.a')", '', { 'p/a/c.py': '', 'p/b.py': OVERRIDE['site1.py'] }],
    ["__import__('site1')", '', OVERRIDE],
    ["setattr(lib, os.environ['KEY'], '2h')"],
    ['', "import sys\nsetattr(sys.modules[__name__], 'W', '2h')"],
  ])('is followed: %s %s', (task, rest, files) => expect(after(task, rest, files)).toBe('2h'));

  test.each([
    ['importlib.reload(lib)'],
    ['import overrides'],
    ['import site1', '', { 'site1.py': 'import overrides' }],
    ['import overrides\noverrides.apply()'],
    ["importlib.import_module('overrides')"],
    ["from unittest import mock\nmock.patch('lib.W', '2h').start()"],
    ["sys.modules.get('lib').W = '2h'"],
    ['', "globals().update(W='2h')"],
    ['', "exec(open('local.py').read())"],
    ["lib.configure(W='2h')", 'def configure(**given):\n    globals().update(given)'],
    ['lib.configure()', "def configure():\n    global W\n    W = eval('text')"],
    ['import site1\nsite1.configure()', '', { 'site1.py': "import lib\ndef configure():\n    lib.W = eval('text')" }],
  ])('is unknown: %s %s', (task, rest, files) => expect(after(task, rest, files)).toBe('unknown'));

  test('code that cannot be read may have changed a module that is imported after it', () => {
    expect(run('import overrides, lib\ny1 = lib.smooth(x1)', { 'lib.py': LIB }).reason).toMatch(
      /overrides was not found/,
    );
  });

  test.each([
    ['try:\n    import ujson\nexcept ImportError:\n    pass'],
    ['import vendor\ny2 = vendor.clean(x1)  # windowlint: history=0 future=0'],
    ['', 'import plotter'],
  ])('is left alone by %s %s', (task, rest) => expect(after(task, rest)).toBe('1h'));

  test('`*` may leave a name that the module sets only sometimes', () => {
    const files = { 'lib.py': "import os\nif os.environ.get('FAST'):\n    W = '1h'" };
    expect(run("W = '2h'\nfrom lib import *\ny1 = x1.rolling(W).mean()", files).y1).toBe('2h');
  });

  test('a module that imports its package back sees the value of that time', () => {
    const files = {
      'p/__init__.py': "W = '2h'\nfrom .core import smooth\nW = '1h'",
      'p/core.py': `from . import W\n${smooth('W')}`,
    };
    expect(run('from p import smooth\ny1 = smooth(x1)', files).y1).toBe('2h');
  });
});

describe('what is not read', () => {
  test('a model outranks the source, and an installed package waits until it is used', () => {
    const files = { 'site/numpy.py': SMOOTH, 'site/big/__init__.py': 'import big.part', 'site/big/part.py': '' };
    const { y1, asked } = run('import numpy as np, big\ny1 = np.abs(x1)', files);
    expect([y1, asked]).toEqual(['0', ['big']]);
  });

  test.each([
    ['import gone\ny1 = gone.smooth(x1)', {}, /module gone was not found/],
    ['import gone\ny1 = x1.rolling(gone.W).mean()', {}, /comes from gone\.W\. The module gone was not found/],
    ['import lib\ny1 = lib.smoth(x1)', { 'lib.py': SMOOTH }, /lib has nothing called smoth/],
    ['import lib\ny1 = lib.smooth(x1)', { 'lib.py': `${SMOOTH}x = (` }, /lib\.py has a syntax error on line 3/],
    ['import lib\ny1 = lib.smooth(x1)', { 'lib.py': `${SMOOTH}raise ImportError` }, /lib\.py raises an error/],
    ['import lib\ny1 = x1', { 'lib.py': 'import pandas\npandas.Series.abs = len' }, /replaces a part of pandas/],
  ])('%s', (task, files, reason) => expect(run(task, files).reason).toMatch(reason));

  test('a limit at import spoils only what its statement could have set', () => {
    const setUp = "W = '1h'\ndef set_up():\n    global W\n    set_up()\nversion = set_up()\n";
    const lib = `${setUp}${SMOOTH}def other(s):\n    return s.rolling(W).mean()`;
    const { y1, y2 } = run('import lib\ny1 = lib.smooth(x1)\ny2 = lib.other(x2)', { 'lib.py': lib });
    expect([y1, y2]).toEqual(['2h', 'unknown']);
  });

  test('a limit spoils only the call that reaches it', () => {
    const lib = `${SMOOTH}def deep(s):\n    return deep(s)`;
    const { y1, y2 } = run('import lib\ny1 = lib.deep(x1)\ny2 = lib.smooth(x2)', { 'lib.py': lib });
    expect([y1, y2]).toEqual(['unknown', '2h']);
  });
});

test('a step sits on the call, and offers no edit of the helper', () => {
  const task = 'import lib\ny1 = lib.hourly(x1)\ny2 = lib.hourly(x2)';
  const lib = "def hourly(s):\n    return s.resample('1h').mean()";
  const steps = run(task, { 'lib.py': lib }).outputs.map(({ future }) => future.terms[0].step);
  expect(steps.map(({ span }) => task.slice(span.start, span.end))).toEqual(['hourly(x1)', 'hourly(x2)']);
  for (const { span, rewrites } of steps) {
    expect(lib.slice(span.inside.span.start, span.inside.span.end)).toBe("resample('1h')");
    expect(rewrites?.() ?? []).toEqual([]);
  }
});

describe('a declaration', () => {
  const PARTLY = { 'lib.py': "import fast\ndef smooth(s):\n    return fast.clean(s).rolling('2h').mean()" };
  const declaring = (history, rest = '') =>
    `import lib\ny1 = lib.smooth(x1)${rest}  # windowlint: history=${history} future=0`;
  const summary = ({ y1, shortDeclarations }) => [y1, ...shortDeclarations.map((it) => formatDuration(it.duration))];

  test.each([
    ['never overrides the code', declaring('1h'), { 'lib.py': SMOOTH }, ['2h', '2h']],
    ['is idle where it is longer', declaring('3h'), { 'lib.py': SMOOTH }, ['2h']],
    ['speaks only of the imported call', declaring('2h', ".rolling('1h').max()"), { 'lib.py': SMOOTH }, ['3h']],
    ['stands for the whole of a call that is partly read', declaring('3h'), PARTLY, ['3h']],
    ['is refused where the part that is read is longer', declaring('1h'), PARTLY, ['unknown', '2h']],
  ])('%s', (_, task, files, expected) => expect(summary(run(task, files))).toEqual(expected));

  test('in the helper is held to its code too', () => {
    const lib = `${SMOOTH.trimEnd()}  # windowlint: history=1h future=0`;
    expect(summary(run('import lib\ny1 = lib.smooth(x1)', { 'lib.py': lib }))).toEqual(['2h', '2h']);
  });

  test('may be written in the helper', () => {
    const lib = 'import fast\ndef smooth(s):\n    return fast.smooth(s)  # windowlint: history=1h future=0';
    const { y1, usedDeclarations } = run('import lib\ny1 = lib.smooth(lib.smooth(x1))', { 'lib.py': lib });
    expect([y1, usedDeclarations.size]).toEqual(['2h', 2]);
  });

  test.each([
    ['fast.clean', 1, ['3h']],
    ['lib.smooth', 3, ['3h']],
    ['p.smooth', 3, ['3h']],
    ['lib.smooth', 1, ['unknown', '2h']],
  ])('in the settings, of %s as %ih', (name, hours, expected) => {
    const declared = new Map([[name, { history: hours * HOUR, future: 0 }]]);
    const files = { ...PARTLY, 'p.py': 'from lib import smooth' };
    expect(summary(run('from p import smooth as f\ny1 = f(x1)', files, { declared }))).toEqual(expected);
  });
});
