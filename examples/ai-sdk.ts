// npx tsx examples/ai-sdk.ts
import { stepCountIs, streamText, wrapLanguageModel } from 'ai';
import { createVerifier, openIndex } from 'groundwire';
import { createSearchTool, verifyingMiddleware } from 'groundwire/ai-sdk';
import { scriptedModel } from './scripted-model.ts';

const index = await openIndex();
await index.add([{ id: 'leave', text: 'Pay day is the 25th. Employees get 28 days of annual leave.' }]);

const model = wrapLanguageModel({
  // Put your own here, such as anthropic('claude-haiku-4-5'). This one searches, and then makes up a sentence.
  model: scriptedModel('Employees get 28 days of annual leave. Managers get a company car.'),
  middleware: verifyingMiddleware({ verifier: createVerifier() }),
});

const result = streamText({
  model,
  tools: { search: createSearchTool(index) },
  stopWhen: stepCountIs(3),
  prompt: 'How much leave do employees get?',
});
for await (const sentence of result.textStream) process.stdout.write(sentence);
console.log(`\n${(await result.providerMetadata)?.groundwire?.status}`);
