// npx tsx examples/langchain.ts
import type { Document } from '@langchain/core/documents';
import { ChatPromptTemplate } from '@langchain/core/prompts';
import { RunnablePassthrough } from '@langchain/core/runnables';
import { FakeListChatModel } from '@langchain/core/utils/testing';
import { createVerifier, openIndex } from 'groundwire';
import { createRetriever, type QuestionInput, withVerification } from 'groundwire/langchain';

const index = await openIndex();
await index.add([{ id: 'leave', text: 'Pay day is the 25th. Employees get 28 days of annual leave.' }]);

// Put your own here, such as a ChatAnthropic. This one makes up its second sentence.
const model = new FakeListChatModel({
  responses: ['Employees get 28 days of annual leave. Managers get a company car.'],
});
const prompt = ChatPromptTemplate.fromTemplate('Answer from these passages:\n{context}\n\nQuestion: {question}');

const chain = RunnablePassthrough.assign<QuestionInput, { context: Document[] }>({
  context: createRetriever(index),
}).pipe(withVerification(prompt.pipe(model), { verifier: createVerifier(), onUngrounded: 'redact' }));

for (const question of ['How much leave do employees get?', 'Who painted the Night Watch?']) {
  const { status, text } = await chain.invoke({ question });
  console.log(`${status}: ${text}`);
}
