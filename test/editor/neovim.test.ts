import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryFolder } from '../support/folders';
import { neovim, PROJECT_ROOT, WINDOWLINT } from '../support/toolchain';

const DRIVE = `
local function await(condition) assert(vim.wait(20000, condition, 20), 'timed out') end
vim.cmd.edit('hourly.py')
await(function() return #vim.diagnostic.get(0) > 0 end)
local found = vim.diagnostic.get(0)[1]
local under = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })

local hover = vim.lsp.buf_request_sync(0, 'textDocument/hover', vim.lsp.util.make_position_params(0, 'utf-16'), 20000)
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await(function() return #vim.diagnostic.get(0) == 0 end)
vim.cmd('silent write')
io.stdout:write(vim.json.encode({ rule = found.code, under = under, hover = hover[1].result.contents.value }))
`;

test('with the set-up in the docs, Neovim shows a finding and a hover, and applies the fix', () => {
  const docs = readFileSync(join(PROJECT_ROOT, 'docs', 'other-editors.md'), 'utf8');
  const folder = temporaryFolder({
    'init.lua': /```lua\r?\n([^]*?)```/.exec(docs)![1]!,
    'drive.lua': DRIVE,
    'hourly.py': "unit = '🌡 °C'; y1 = x1.resample('1h').mean()\n",
  });
  onTestFinished(() => rmSync(folder, { recursive: true }));
  symlinkSync(WINDOWLINT, join(folder, 'windowlint'));

  const env = {
    ...process.env,
    PATH: folder + delimiter + process.env.PATH,
    XDG_STATE_HOME: folder,
    XDG_CACHE_HOME: folder,
  };
  const args = ['--headless', '--clean', '-n', '-u', 'init.lua', '-l', 'drive.lua'];
  const output = execFileSync(neovim(), args, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe', timeout: 50_000 });

  expect(JSON.parse(output)).toEqual({
    rule: 'short-hold-back',
    under: "resample('1h')",
    hover: expect.stringContaining('is stamped 09:00'),
  });
  expect(readFileSync(join(folder, 'hourly.py'), 'utf8')).toContain('# hold-back = "1h"\n');
});
