// npx tsx examples/ask-and-verify.ts
import { createPipeline, createVerifier, openIndex } from 'groundwire';

const index = await openIndex();
await index.add([{ id: 'leave', text: 'Pay day is the 25th. Employees get 28 days of annual leave.' }]);
const { answer, evidence } = await createPipeline({ index }).ask('How much leave do employees get?');
console.log(answer);

// The same check serves an answer from any LLM.
const check = await createVerifier().verify({ answer: 'Employees get 45 days of leave.', context: evidence });
console.log(check.verdict, check.claims[0]?.reason);
