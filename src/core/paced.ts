const TURN_MILLISECONDS = 10;

/** Maps in order, letting the event loop turn now and then, so that a long job doesn't stall its host's server. */
export async function mapPaced<Item, Result>(
  items: readonly Item[],
  map: (item: Item) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  let since = performance.now();
  for (const item of items) {
    if (performance.now() - since > TURN_MILLISECONDS) {
      await new Promise((resolve) => setTimeout(resolve));
      since = performance.now();
    }
    results.push(await map(item));
  }
  return results;
}
