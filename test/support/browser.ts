import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
  return process.env.GROUNDWIRE_TEST_CHROMIUM ?? onPath;
}

/** Whether `tests` can run. If not, this says so. */
export function hasChromium(tests: string): boolean {
  if (findChromium()) return true;
  process.stderr.write(
    `LEFT OUT: ${tests}, because no chromium is on the PATH. \`.ci/chromium npm test\` installs it.\n`,
  );
  return false;
}

export async function launchChromium(): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('No chromium is on the PATH. Put .ci/chromium before the command.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
