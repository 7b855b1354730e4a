// What the extension-host suite finds on disk: two roots, and a place for its results.
export const RESULTS_FILE = 'results.json';
export const WORKSPACE_FILE = 'plants.code-workspace';

export const HOURLY = "y1 = x1.resample('1h').mean()\n";

export const FILES = {
  [WORKSPACE_FILE]: JSON.stringify({ folders: [{ path: 'north' }, { path: 'south' }] }),
  'north/hourly.py': HOURLY,
  'north/windows.py': HOURLY.replace('\n', '\r\n'),
  'north/recorded.py': `# /// script\n# [tool.windowlint]\n# mode = "merge-union"\n# hold-back = "1h"\n# ///\n${HOURLY}`,
  'north/named.py': '# /// script\n# [tool.windowlint]\n# inputs = ["flow"]\n# ///\ny1 = flow.abs()\n',
  'north/helpers.py': "def hourly(frame):\n    return frame.resample('1h').mean()\n",
  'south/inherits.py': HOURLY,
};
