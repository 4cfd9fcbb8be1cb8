import { stat } from 'node:fs/promises';
import { styleText } from 'node:util';
import type { Progress } from '../core/call.ts';

export const EXIT = { error: 2, refused: 3 } as const;

/** Control characters, and the marks that reorder text. */
const UNSAFE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Users' text can't move the cursor, recolour the screen or retitle the window. */
export function safe(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNSAFE, escaped);
}

/** The same on one line, cut to about `width`. */
export function excerpt(text: string, width = 100): string {
  const characters = [
    ...text
      .slice(0, width * 8)
      .replace(/\s+/g, ' ')
      .trim(),
  ];
  return safe(
    characters.length > width
      ? `${characters
          .slice(0, width - 1)
          .join('')
          .trimEnd()}…`
      : characters.join(''),
  );
}

export function styled(style: 'bold' | 'dim' | 'green' | 'red' | 'yellow', text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

export function write(text: string): void {
  clearProgress();
  process.stdout.write(text);
}

export function print(text: string): void {
  write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value).replace(UNSAFE, escaped));
}

export function printError(message: string): void {
  clearProgress();
  process.stderr.write(`groundwire: ${safe(message.trim().replace(/\s*\n\s*/g, ' '))}\n`);
}

const warned = new Set<string>();

/** Each warning is given once a run. */
export function warn(messages: readonly string[]): void {
  for (const message of messages) {
    if (!warned.has(message)) printError(`warning: ${message}`);
    warned.add(message);
  }
}

/** For an argument that is taken as text, where a file's name is an easy mistake. */
export async function warnIfFile(name: string, text: string, advice: string): Promise<void> {
  const isFile = (await stat(text).catch(() => undefined))?.isFile();
  if (isFile) warn([`${name} is taken as text, so the file ${text} is not read. ${advice}`]);
}

let current = { task: '', since: 0, shownAt: 0 };
let barIsShown = false;

/** A bar on a terminal; in a log, a line every few seconds. Work that is over at once shows nothing. */
export function onProgress({ task, done, total, unit, isSetup }: Progress): void {
  const now = performance.now();
  const { isTTY, columns } = process.stderr;
  if (task !== current.task) current = { task, since: now, shownAt: Number.NEGATIVE_INFINITY };
  const isSlow = unit === 'bytes' || (isSetup && done === 0) || now - current.since > (isTTY ? 400 : 2000);
  if (done >= total) clearProgress();
  if (done >= total || !isSlow || now - current.shownAt < (isTTY ? 100 : 10_000)) return;
  current.shownAt = now;
  const count = unit === 'bytes' ? `${Math.round(done / 1e6)}/${Math.round(total / 1e6)} MB` : `${done}/${total}`;
  if (!isTTY) return void process.stderr.write(`${safe(task)}: ${count}\n`);
  const bar = '█'.repeat(Math.floor((20 * done) / total)).padEnd(20, '░');
  process.stderr.write(`\r\x1b[K${`${bar} ${count}  ${safe(task)}`.slice(0, (columns || 80) - 1)}`);
  barIsShown = true;
}

function clearProgress(): void {
  if (barIsShown) process.stderr.write('\r\x1b[K');
  barIsShown = false;
}
