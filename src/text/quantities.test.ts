import { expect, test } from 'vitest';
import { backs, quantitiesOf } from './quantities.ts';

function backed(source, claim) {
  const claimed = quantitiesOf(claim);
  expect(claimed).toHaveLength(1);
  return quantitiesOf(source).some((stated) => backs(stated, claimed[0]));
}

test.each([
  ['$2M', '2,000,000 USD'],
  ['USD 2,000,000', 'two million dollars'],
  ['€1.234,50', '1,234.5 euros'],
  ['twelve', '12'],
  ['one hundred and twenty-five', '125'],
  ['4.5%', '4.5 percent'],
  ['1.5 km', '1,500 metres'],
  ['90 minutes', '1.5 hours'],
  ['20 cents', '$0.20'],
  ['50p', '£0.50'],
  ['100 Mb', '12.5 MB'],
  ['five working days', '5 business days'],
  ['2021-03-04', '4 March 2021'],
  ['2021-03-04', 'March 4th, 2021'],
  ['2021-03-04', 'March 2021'],
  ['2021-03-04', '2021'],
  ['17:00', '5 pm'],
  ['12:00', 'noon'],
  ['2,314,000', '2.3 million'],
  ['1,043 people', 'over 1,000 people'],
  ['十一点', '11点'],
])('%s backs %s', (source, claim) => {
  expect(backed(source, claim)).toBe(true);
});

test.each([
  ['4.5%', '45%'],
  ['4.4%', '4%'],
  ['5 mg', '5 g'],
  ['$2M', '€2M'],
  ['$2M', '$2B'],
  ['20 cents', '20 days'],
  ['500 cents', '£5'],
  ['500 cents', '5%'],
  ['100 Mb', '100 MB'],
  ['5 mW', '5 MW'],
  ['5 business days', '5 days'],
  ['up to 28 days', 'up to 30 days'],
  ['-5 °C', '5 °C'],
  ['1902', '1903'],
  ['1902', 'around 1975'],
  ['2021-03-04', '3 April 2021'],
  ['March 2021', '4 March 2021'],
  ['5 pm', '5 am'],
  ['943 people', 'over 1,000 people'],
  ['九点', '十一点'],
])('%s does not back %s', (source, claim) => {
  expect(backed(source, claim)).toBe(false);
});

test('gives offsets, and leaves words and codes alone', () => {
  const text = '😀 No one may pay $3.50 for an E4012 by 5 May.';
  expect(quantitiesOf(text).map(({ start, end }) => text.slice(start, end))).toEqual(['$3.50', '5 May.']);
});
