import { expect, test } from 'vitest';
import { narrowToNamedRows } from './named-rows.ts';

const HEADER = '| Part | Torque |\n| | Nm |';
const ROWS = '| BX-1 | 11 |\n| BX-2 | 13 |';

test.each([
  { context: 'Bolts\n\n', body: `${HEADER}\n${ROWS}\nOil them.` },
  { context: `Bolts\n${HEADER}\n\n`, body: `${ROWS}\nOil them.` },
  { context: 'Bolts\n\n', body: 'Part: BX-1; Torque Nm: 11\nPart: BX-2; Torque Nm: 13\nOil them.' },
])('only a row that the question names is shown, with its columns: %j', (passage) => {
  expect(narrowToNamedRows('What torque for BX-2?', passage)).toMatchObject({
    context: 'Bolts\n\n',
    body: 'Part: BX-2; Torque Nm: 13\nOil them.',
  });
  expect(narrowToNamedRows('Which needs most torque?', passage)).toMatchObject(passage);
});
