// Prints the seconds that transformers.js takes to embed a JSON list of texts. Run by bench/speed.ts, from its own folder.
import { readFileSync } from 'node:fs';
import { pipeline } from '@huggingface/transformers';

// It pads a call to its longest text and doesn't sort, so the texts are sorted and batched for it.
const BATCH = 8;
const texts = JSON.parse(readFileSync(process.argv[2], 'utf8')).sort((a, b) => a.length - b.length);
const extract = await pipeline('feature-extraction', 'Xenova/all-MiniLM-L6-v2');
const embed = (part) => extract(part, { pooling: 'mean', normalize: true });
await embed(texts.slice(0, BATCH));
const start = performance.now();
for (let at = 0; at < texts.length; at += BATCH) await embed(texts.slice(at, at + BATCH));
console.log((performance.now() - start) / 1000);
