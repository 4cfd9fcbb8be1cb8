// How long a report on 2,000 of RAGTruth's answers takes to open in Chromium. Give a number for fewer answers.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { quantile } from '../src/math/statistics.ts';
import { launchChromium } from '../test/support/browser.ts';
import { allRows } from './support/grounding.ts';
import { printTable } from './support/table.ts';

const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const RUNS = 5;
const PAINTED = 'new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))';

const count = Number(process.argv[2] ?? 2000);
const source = allRows('ragtruth');
const rows = Array.from({ length: count }, (_, row) => ({ ...source[row % source.length], id: `answer-${row}` }));
const folder = mkdtempSync(join(tmpdir(), 'groundwire-report-'));
const [answers, report] = [join(folder, 'answers.jsonl'), join(folder, 'report.html')];
const browser = await launchChromium();
try {
  writeFileSync(answers, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  // The method changes the verdicts, but not the size of the page.
  const args = [CLI, 'eval', answers, '--method', 'lexical', '--no-resume', '--report', report];
  const { status } = spawnSync(process.execPath, args, { stdio: ['ignore', 'ignore', 'inherit'] });
  if (status !== 0) throw new Error(`eval exited with ${status}.`);

  const seconds = [];
  for (let run = 0; run < RUNS; run++) {
    const page = await browser.newPage();
    const start = performance.now();
    await page.goto(pathToFileURL(report).href);
    await page.evaluate(PAINTED);
    seconds.push((performance.now() - start) / 1000);
    const shown = await page.locator('.rows > details').count();
    if (shown !== count) throw new Error(`The report holds ${shown} of ${count} answers.`);
    await page.close();
  }
  printTable(`Opening a report, until it is loaded and painted (${RUNS} runs)`, [
    {
      Answers: count,
      MB: statSync(report).size / 1e6,
      'Median (s)': quantile(seconds, 0.5),
      'Slowest (s)': Math.max(...seconds),
    },
  ]);
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
