// npx tsx examples/gate-any-retriever.ts
import { calibrateGate, createEmbedder, loadGate } from 'groundwire';

// This stands in for your vector database.
const texts = [
  'Refunds are paid within ten days of the return.',
  'The kettle holds 1.7 litres and boils in three minutes.',
  'Descale the kettle every month with citric acid.',
];
const embedder = createEmbedder();
const vectors = await embedder.embed(texts, { kind: 'passage' });

async function retrieve(question: string): Promise<{ score: number; text: string }[]> {
  const [asked] = await embedder.embed([question], { kind: 'question' });
  const scores = vectors.map((vector) => vector.reduce((total, value, i) => total + value * asked![i]!, 0));
  return texts.map((text, i) => ({ text, score: scores[i]! })).sort((a, b) => b.score - a.score);
}

// Once, and again when the corpus has changed.
const saved = JSON.stringify(await calibrateGate({ retrieve, scores: 'similarity' }));

// On each question.
const gate = loadGate(JSON.parse(saved));
for (const question of ['How long do refunds take?', 'Who painted the Night Watch?']) {
  const { hasEvidence, evidence, zScore } = await gate.check(question, await retrieve(question));
  console.log(question, `${zScore.toFixed(1)}σ`, hasEvidence ? `evidence: ${evidence[0]!.text}` : 'refused');
}
