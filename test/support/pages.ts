// Pages in a real browser, watched for anything that they load or run.
import { afterAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from './browser.ts';

export const PHONE = { viewport: { width: 360, height: 740 }, colorScheme: 'dark' };

/** Markup that would make an element, or run, wherever it isn't escaped. It has no slash, so it can name a file. */
export function markup(name) {
  return `"'><img id=planted src=x onerror=alert(1)>${name}&amp;`;
}

/** Gives a function that opens pages, all in one browser. */
export function pageOpener() {
  let launched: ReturnType<typeof launchChromium> | undefined;
  afterAll(async () => (await launched)?.close());
  return async (url, options = {}) => {
    launched ??= launchChromium();
    const page = await (await launched).newPage(options);
    onTestFinished(() => page.context().close());
    page.setDefaultTimeout(60_000);
    const requests = [];
    const faults = [];
    page.on('request', (request) => requests.push(request.url()));
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (line) => ['error', 'warning'].includes(line.type()) && faults.push(line.text()));
    await page.goto(url);
    return { page, requests, faults };
  };
}

export async function expectAsText(page, names) {
  const text = await page.locator('main').textContent();
  for (const name of names) expect(text).toContain(markup(name));
  expect(await page.locator('#planted, img').count()).toBe(0);
}

export async function expectToFit(page) {
  const [content, screen] = await page.evaluate('[document.documentElement.scrollWidth, innerWidth]');
  expect(content).toBeLessThanOrEqual(screen);
}

/** Whole on the screen, with nothing over its middle. */
export async function expectInView(locator) {
  await expect
    .poll(
      () =>
        locator.evaluate((element) => {
          const { top, bottom, left, right } = element.getBoundingClientRect();
          const onTop = element.ownerDocument.elementFromPoint((left + right) / 2, (top + bottom) / 2);
          return top >= 0 && bottom <= element.ownerDocument.defaultView.innerHeight && element.contains(onTop);
        }),
      { timeout: 20_000 },
    )
    .toBe(true);
}

export async function expectRoomForFingers(page) {
  const buttons = await page.locator('button:visible').all();
  const heights = await Promise.all(buttons.map(async (button) => (await button.boundingBox()).height));
  expect(heights.length).toBeGreaterThan(0);
  expect(Math.min(...heights)).toBeGreaterThanOrEqual(44);
}

/** From 0 for black to 255 for white. */
export async function brightnessOf(page) {
  const colour = await page.evaluate('getComputedStyle(document.body).backgroundColor');
  return Math.max(...colour.match(/\d+/g).map(Number));
}
