// Fits the risk that goes with the checker's adapter, on the tuning side alone, and writes it.
import { writeFileSync } from 'node:fs';
import { fitOn } from '../../bench/support/fitting.ts';
import { tuningSets } from './answers.ts';

const model = fitOn(Object.values(await tuningSets()));
console.log(model);
writeFileSync(
  new URL('../../src/verify/checkers/trained.json', import.meta.url),
  `${JSON.stringify(model, null, 2)}\n`,
);
