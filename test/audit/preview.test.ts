import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OpenPreview, script } from '../preview/support';
import { pythonWithPandas } from '../support/toolchain';
import { flowExport } from './support';

const SETTINGS = ['mode = "interval"', 'interval = "5min"', 'functions = { x1 = "discrete" }', 'data = "flow.csv"'];
const RIGHT = script("y1 = x1.resample('D').sum()", ...SETTINGS, 'schedule = "daily 22:00"', 'hold-back = "1d"');
const FILES = { 'flow.csv': flowExport(5), 'stored.csv': 'Timestamp,y1\n2026-02-02 00:00,1\n2026-02-04 00:00,2\n' };
const python = pythonWithPandas();

test('wrong stored values change the header, until their export changes', async () => {
  const preview = await new OpenPreview(RIGHT, FILES).loaded();
  const stored = join(preview.folder, 'stored.csv');
  await preview.session.audit({ python });
  expect(preview.task).toMatchObject({ status: 'fine', audit: { kind: 'done', isClean: true } });

  await preview.session.audit({ python, stored });
  expect(preview.task).toMatchObject({ status: 'wrong-values', modulePaths: [stored] });
  expect(preview.session.auditReport()?.headline).toBe('2 of 3 values are wrong, and 1 is missing');

  writeFileSync(stored, 'Timestamp,y1\n');
  preview.show(RIGHT);
  expect(preview.task).toMatchObject({ status: 'fine', audit: { isStale: true } });
});

test('the corrected values are saved, but never over a file that was read', async () => {
  const { session, folder } = await new OpenPreview(RIGHT, FILES).loaded();
  await session.audit({ python, stored: join(folder, 'stored.csv') });
  for (const name of ['stored.csv', 'flow.csv', 'task.py']) {
    expect(await session.saveAudit('values', join(folder, name))).toContain('Choose another name');
  }
  expect(await session.saveAudit('values', join(folder, 'new.csv'))).toBeUndefined();
  expect(readFileSync(join(folder, 'new.csv'), 'utf8').trim().split('\n')).toHaveLength(1 + 3);
});

test('a stored export that cannot be read is named, and a stopped audit shows nothing', async () => {
  const preview = await new OpenPreview(RIGHT, FILES).loaded();
  await preview.session.audit({ python, stored: join(preview.folder, 'absent.csv') });
  expect(preview.task.audit).toMatchObject({
    kind: 'failed',
    message: expect.stringMatching(/^absent.csv: Cannot read/),
  });

  const running = preview.session.audit({ python });
  expect(preview.task.audit.kind).toBe('running');
  preview.session.cancelAudit();
  await running;
  expect(preview.task.audit).toEqual({ kind: 'idle' });
});
