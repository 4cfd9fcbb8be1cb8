// npx tsx examples/chat-with-llm.ts ollama:llama3.2     (or anthropic, or openai:MODEL; by default echo, which needs no LLM)
import { fileURLToPath } from 'node:url';
import { createGenerator, createPipeline, type Message, openIndex } from 'groundwire';

const index = await openIndex();
await index.sync(fileURLToPath(new URL('handbook', import.meta.url)));
const pipeline = createPipeline({ index, generator: createGenerator(process.argv[2] ?? 'echo') });

const messages: Message[] = [];
for (const question of [
  'How much annual leave do I get?',
  'Can I carry it over?',
  'Who won the World Cup?',
  'Thanks',
]) {
  console.log(`\n> ${question}`);
  // Each sentence comes once it has been checked. Those that the handbook doesn't back never do.
  for await (const event of pipeline.stream(question, { messages, onUngrounded: 'redact' })) {
    if (event.type === 'text') {
      process.stdout.write(event.text);
    } else {
      const { status, answer, citations } = event.result;
      console.log(`\n(${[status, ...new Set(citations.map(({ documentId }) => documentId))].join(', ')})`);
      messages.push({ role: 'user', content: question }, { role: 'assistant', content: answer ?? '' });
    }
  }
}
