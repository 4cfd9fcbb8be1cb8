import { expect, test } from 'vitest';
import { validateSettings } from '../collection/search/plan.ts';
import { optionsOf } from './options.ts';

const FLAGS = { sigma: 3, gate: 'noise-floor', minResults: 2, guardSample: ['Why?'], onUngrounded: 'withhold' };

test("the server's flags hold where a request is silent", () => {
  expect(optionsOf({ text: 'Why?' }, FLAGS)).toMatchObject(FLAGS);
});

test('a request overrides a flag, along with those that would conflict with it', () => {
  const request = { falseAlarmRate: 0.1, gate: 'calibrated', guard: 'off', onUngrounded: 'redact' };
  const options = optionsOf(request, FLAGS);
  expect(options).toMatchObject(request);
  expect(() => validateSettings(options)).not.toThrow();
});

test("a request's filter only narrows the server's, with values compared as text", () => {
  const where = { tenant: ['1', '2'], team: ['staff'] };
  expect(optionsOf({ where: { tenant: [2, 3], year: 2024 } }, { where }).where).toEqual({
    tenant: ['2'],
    team: ['staff'],
    year: 2024,
  });
});
