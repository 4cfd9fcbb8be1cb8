// ollama pull smollm2:135m && npx tsx examples/trial-to-production.ts [MODEL] [FOLDER]
// Watches an LLM, finds the gaps, calibrates on labels, and enforces.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createGenerator, createLog, createPipeline, createVerifier, openIndex } from 'groundwire';

const [model = 'smollm2:135m', folder = mkdtempSync(join(tmpdir(), 'groundwire-'))] = process.argv.slice(2);
const log = join(folder, 'traffic.jsonl');
const labelled = join(folder, 'labelled.jsonl');
const config = join(folder, 'config.json');
const cli = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const groundwire = (...args: string[]) => execFileSync(process.execPath, [cli, ...args], { stdio: 'inherit' });

// The pages say in which city each office is. People also ask which floor it is on, and where to park.
const names =
  `Alder Apple Aspen Beech Birch Cedar Cherry Ebony Elm Fir Hazel Holly Juniper Larch Laurel Lime Maple Oak Olive
  Pear Pine Poplar Rowan Spruce Walnut Willow`.split(/\s+/);
const cities = ['Lisbon', 'Madrid', 'Dublin', 'Vienna'];
const cityOf = (name: string) => cities[names.indexOf(name) % cities.length]!;
const pageOf = (name: string) => ({ id: `${name}.md`, text: `The ${name} office is in ${cityOf(name)}.` });
const questionsOn = (name: string) => [`Where is the ${name} office?`, `Which floor is the ${name} office on?`];

// The hashing embedder and the lexical method need no download. Leave them out for real work.
const index = await openIndex({ embedder: 'hashing', reranker: false, maxResults: 1 });
await index.add(names.map(pageOf));
const verifier = createVerifier({ method: 'lexical' });
const generator = createGenerator(`ollama:${model}`, { temperature: 0, maxTokens: 16 });
const traffic = createLog(log);

// Calibration takes 50 answers. To spare you the wait, most come from a made-up chat history, checked after the event.
for (const name of names.slice(4)) {
  const answers = [`The ${name} office is located in ${cityOf(name)}.`, `The ${name} office is on the second floor.`];
  for (const [place, question] of questionsOn(name).entries()) {
    const input = { question, answer: answers[place]!, context: [pageOf(name)] };
    await traffic.append({ ...input, verification: await verifier.verify(input) });
  }
}

console.log('1. Watch: answers go out as they were written, and are checked afterwards.');
const trial = createPipeline({ index, generator, verifier, log: traffic });
for (const question of [...names.slice(1, 4).flatMap(questionsOn), 'Where can I park?', 'Where can I park today?']) {
  const { answer } = await trial.ask(question, { onUngrounded: 'observe' });
  console.log(question, answer ?? '(refused)');
}
console.log(await trial.flush());

console.log('\n2. Find the gaps.');
groundwire('gaps', log, '--embedder', 'hashing', '--top', '3');

console.log(`\n3. Review. A rule labels the answers here; to do it yourself, run: groundwire review ${log}`);
const rows = readFileSync(log, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
for (const row of rows.filter(({ answer }) => answer !== null))
  row.label =
    /floor/.test(row.answer) || !cities.some((city) => row.answer.includes(city) && row.context[0].text.includes(city));
writeFileSync(labelled, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
groundwire('review', labelled, '--finish', '--out', config);

console.log('\n4. Enforce, on an office that nobody has asked about.');
const calibrated = createVerifier({ config: JSON.parse(readFileSync(config, 'utf8')) });
const production = createPipeline({ index, generator, verifier: calibrated, log: traffic });
for (const question of questionsOn(names[0]!)) {
  const { status, answer } = await production.ask(question, { onUngrounded: 'withhold' });
  console.log(`${question} ${status}: ${answer ?? 'no answer is shown'}`);
}
