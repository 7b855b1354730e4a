import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { historyIn, INTERVAL, site } from './on-disk';

const IMPORTS = 'import json, os, tomllib, yaml\nfrom pathlib import Path\n';
const FILES = {
  'site.json': '{"w": "2h", "rows": 25, "hours": 2.0, "task": {"w": "2h"}, "limit": NaN, "2": 1, "1": 2}',
  'conf/site.toml': 'a.b = 1\nday = 2026-03-12\n[[pump]]\nw = "1h"\n[[pump]]\nw = "2h"\n[pump.limits]\nrows = 25\n',
  'w.txt': '2h\r\n',
  'lines.txt': '# the window\nw = 2h\nother = 9h\n',
  'two.txt': '9h\n2h\n',
};
const task = (code) => `${IMPORTS}${code}\ny1 = x1.rolling(w).mean()\n`;
const historyOf = (code, files = {}) => historyIn(site({ ...FILES, ...files, 'task.py': task(code) }));
const LOAD = "w = json.load(open('site.json'))['w']";

test.each([
  LOAD,
  "with open('site.json', encoding='utf-8') as f:\n    w = json.load(f)['w']",
  "with open('site.json', 'rb') as f:\n    w = json.load(f)['rows']",
  "f = open('site.json')\nw = json.loads(f.read())['w']\nf.close()",
  "w = json.loads(Path('site.json').read_text()).get('w', '9h')",
  "w = json.loads((Path(__file__).resolve().parent / 'site.json').read_text())[Path(__file__).stem]['w']",
  "w = json.load((Path(__file__).parents[0] / 'conf' / '..' / 'site.json').open())['w']",
  "w = json.load(open(f'{Path(__file__).parent}/site.json'))['w']",
  "w = json.load(open(Path(__file__).with_name('site.txt').with_suffix('.json')))['w']",
  "w = json.load(open(os.path.join(os.path.dirname(os.path.abspath(__file__)), 'site.json')))['w']",
  "os.chdir(os.path.dirname(__file__))\nw = json.load(open(os.getcwd() + '/site.json'))['w']",
  "w = str(json.load(open('site.json'))['rows'] * 5 - 5) + 'min'",
  "w = '2h' if str(json.load(open('site.json'))['hours']) == '2.0' else '9h'",
  "w = list(json.load(open('site.json')))[-2] + 'h'",
  "with open('conf/site.toml', 'rb') as f:\n    w = tomllib.load(f)['pump'][1]['w']",
  "w = tomllib.loads(Path('conf', 'site.toml').read_text())['pump'][1]['limits']['rows']",
  "w = tomllib.load(open('conf\\\\site.toml', 'rb'))['pump'][-1]['w']",
  "w = open('w.txt').read().strip()",
  "w = Path('w.txt').read_text().splitlines()[0]",
  "with open('two.txt') as f:\n    f.readline()\n    w = f.readline().rstrip('\\n')",
  "w = open('two.txt').readlines()[1].strip()",
  "with open('two.txt') as f:\n    f.readline()\n    w = [line.strip() for line in f][0]",
  `cfg = {}
with open('lines.txt') as f:
    for line in f:
        if line.startswith('#'):
            continue
        key, value = line.split('=', 1)
        cfg[key.strip()] = value.strip()
w = cfg['w']`,
  "w = open('lines.txt').readlines()[1].partition('=')[2].strip()",
  `w = '1h'\nif os.path.exists('site.json'):\n    ${LOAD}`,
  `try:\n    ${LOAD}\nexcept OSError:\n    w = '1h'`,
])('the window is read by %s', (code) => expect(historyOf(code)).toBe('2h'));

test('a helper finds its config beside itself', () => {
  const helper = `${IMPORTS}W = json.loads((Path(__file__).parent / 'own.json').read_text())['w']\n`;
  expect(historyOf('from lib.conf import W as w', { 'lib/conf.py': helper, 'lib/own.json': '{"w": "3h"}' })).toBe('3h');
});

test('a byte-order mark is skipped where Python skips it', () => {
  const files = { 'site.json': '\uFEFF{"w": "3h"}' };
  expect(historyOf("w = json.load(open('site.json', encoding='utf-8-sig'))['w']", files)).toBe('3h');
  expect(historyOf("w = json.load(open('site.json', 'rb'))['w']", files)).toBe('3h');
});

test.each([
  "f = open('two.txt')\nnext(f)\nw = next(f).strip()",
  "f = open('two.txt')\nfor line in f:\n    break\nw = f.readline().strip()",
  "f = open('two.txt')\nf.read(3)\nw = f.readline().strip()",
  "f = open('two.txt')\nf.readline()\nf.seek(0)\nw = f.readline().strip()",
  `os.chdir('conf')\n${LOAD}`,
  "w = json.load(open(os.environ['SITE']))['w']",
])('no window is guessed for %s', (code) => expect(historyOf(code)).toMatch(/\.$/));

describe.each([
  ['is missing', "json.load(open('none.json'))", {}, 'The file none.json was not found.'],
  ['is not JSON', "json.load(open('a.json'))", { 'a.json': '{1: 2}' }, 'The file a.json is not valid JSON.'],
  ['is empty', "json.loads(Path('a.json').read_text())", { 'a.json': '' }, 'The file a.json is not valid JSON.'],
  ['is not TOML', "tomllib.load(open('a.toml', 'rb'))", { 'a.toml': 'w = 2h' }, 'a.toml is not valid TOML.'],
  ['is too large', "json.load(open('a.json'))", { 'a.json': ' '.repeat(200_001) }, 'the limit of 200 kB.'],
  ['has a long list', "json.load(open('a.json'))", { 'a.json': `[${'1,'.repeat(20_000)}1]` }, 'the limit of 500'],
  ['is UTF-16', "json.load(open('a.json'))", { 'a.json': Buffer.from('\uFEFF{}', 'utf16le') }, 'Save it as UTF-8'],
  ['has a mark', "json.load(open('a.json'))", { 'a.json': '\uFEFF{}' }, "encoding='utf-8-sig'"],
  ['is a folder', "json.load(open('conf'))", {}, 'The file conf is not a regular file.'],
  ['is hidden', "json.load(open('.env'))", { '.env': '{"w": "2h"}' }, 'The file .env is hidden'],
  ['is YAML', "yaml.safe_load(open('a.yaml'))", { 'a.yaml': 'w: 2h' }, 'The file a.yaml is read in a way'],
])('a file that %s', (_, load, files, said) => {
  test('is named where it decides a window', () => expect(historyOf(`w = ${load}['w']`, files)).toContain(said));

  test('leaves the number where it gives only a gain', () => {
    expect(historyOf(`w = '2h'\nx1 = x1 * float(${load}['w'])`, files)).toBe('2h');
  });
});

test.each([
  "cfg['rows']",
  "cfg['task'][os.environ['ASSET']]",
  "cfg[os.environ['ASSET']]",
  "cfg.get(os.environ['ASSET'], 1)",
  "sum(float(v) for v in open('many.txt'))",
  "float(open('many.txt').read().split()[0])",
  "(2 if Path('a') == Path('b') or Path('c').exists() else 3)",
])('a gain of %s leaves the number', (gain) => {
  const code = `cfg = json.load(open('site.json'))\nw = '2h'\nx1 = x1 * ${gain}`;
  expect(historyOf(code, { 'many.txt': '1.5\n'.repeat(20_000) })).toBe('2h');
});

describe('nothing is read outside the project', () => {
  const project = (code) => site({ 'secret.txt': 'hunter2', 'p/pyproject.toml': INTERVAL, 'p/task.py': task(code) });

  test.each(["'../secret.txt'", "Path(__file__).parent.parent / 'secret.txt'", "'../none.txt'"])('by %s', (path) => {
    expect(historyIn(project(`w = open(${path}).read()`), 'p/task.py')).toContain('is outside the project');
  });

  test.skipIf(process.platform === 'win32')('through a link, or from a pipe', () => {
    const folder = project("w = open('link.txt').read() + open('pipe').read()");
    symlinkSync(join(folder, 'secret.txt'), join(folder, 'p', 'link.txt'));
    execFileSync('mkfifo', [join(folder, 'p', 'pipe')]);
    expect(historyIn(folder, 'p/task.py')).toMatch(/link.txt is outside the project.*pipe is not a regular file/);
  });

  test('which is the whole repository', () => {
    const folder = site({
      'w.txt': '2h',
      'p/pyproject.toml': INTERVAL,
      'p/task.py': task("w = open('../w.txt').read()"),
    });
    mkdirSync(join(folder, '.git'));
    expect(historyIn(folder, 'p/task.py')).toBe('2h');
  });
});

describe('a file that is written may hold what an earlier run left', () => {
  const state = `${IMPORTS}def load():
    return json.load(open('site.json'))
def save(path):
    with open(path, 'w') as f:
        json.dump({}, f)
`;

  test.each([
    `${LOAD}\njson.dump({}, open('site.json', 'w'))`,
    "import state\nw = state.load()['w']\nstate.save('site.json')",
    "import state\nstate.save('./site.json')\nw = state.load()['w']",
    `import state\n${LOAD}\nstate.save(os.environ['STATE'])`,
    `${LOAD}\nx1['value'].tail(1).to_json('site.json')`,
    `import numpy as np\n${LOAD}\nnp.savetxt(fname='site.json', X=x1.tail(1))`,
    `${LOAD}\nx1.tail(1).to_json('new.json')\nos.replace('new.json', 'site.json')`,
  ])('%s', (code) => expect(historyOf(code, { 'state.py': state })).toMatch(/earlier run|runs before/));

  test.each([
    "w = '2h' if os.path.exists('site.json') else '1h'\nPath('site.json').touch()",
    "w = '2h' if Path('last.npy').is_file() else '1h'\nnp.save('last', x1)",
    "import joblib\nw = '2h' if os.path.exists('model.pkl') else '1h'\njoblib.dump([], 'model.pkl')",
    "try:\n    os.mkdir('lock')\n    w = '1h'\nexcept OSError:\n    w = '2h'",
  ])('and whether it is there is no setting: %s', (code) => expect(historyOf(code)).toMatch(/earlier run/));

  test.each([
    `${LOAD}\nif not os.path.exists('out'):\n    os.makedirs('out')\nx1.to_csv('out/log.csv')`,
    `${LOAD}\nwith open('log.txt', 'a') as log:\n    log.write('done')`,
    "w = json.load(open('site.json'))['w'] if os.path.exists('site.json') else '1h'",
  ])('but no output depends on that in %s', (code) => expect(historyOf(code)).toBe('2h'));

  test('but a helper may write another', () => {
    expect(historyOf("import state\nw = state.load()['w']\nstate.save('log.json')", { 'state.py': state })).toBe('2h');
  });
});
