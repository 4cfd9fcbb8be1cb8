import { expect, test } from 'vitest';
import { unmentionedWarnings } from './unmentioned.ts';

const evidence = [
  { documentId: 'pumps/px200.md', title: 'Model K-550', text: 'E1024: the 10 GB disk of v2.4.1 is full.' },
];

test.each([
  ['What does E999 mean?', 'E999'],
  ['Is E102 worse than E1024?', 'E102'],
  ['Are MAX_SIZE and AB-12 related?', 'MAX_SIZE or AB-12'],
])('names what the evidence lacks: %s', (question, missing) => {
  expect(unmentionedWarnings(question, evidence)).toEqual([expect.stringContaining(`mention ${missing},`)]);
});

test.each([
  'What is e-1024?',
  'Is 10GB enough for 2.4.1?',
  'Does the K550 fit a PX200?',
  'Is a 30-day log kept in 2024?',
])('other spellings, names of documents and mere measures raise no warning: %s', (question) =>
  expect(unmentionedWarnings(question, evidence)).toEqual([]),
);
