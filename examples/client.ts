// groundwire serve examples/handbook
// npx tsx examples/client.ts [URL]
import { createClient } from 'groundwire/client';

const client = createClient({
  url: process.argv[2] ?? 'http://127.0.0.1:8710',
  apiKey: process.env.GROUNDWIRE_API_KEY,
});

const question = 'How many days of annual leave do employees get?';
for await (const event of client.stream(question)) {
  if (event.type === 'text') process.stdout.write(event.text);
  else console.log(`\n(${event.result.status}: ${event.result.citations[0]?.documentId})`);
}

// The same server checks an answer from any LLM.
const { evidence } = await client.search(question);
const check = await client.verify({ answer: 'Employees get 45 days of annual leave.', context: evidence });
console.log(check.verdict, check.claims[0]?.reason);
