/** How long a reply asks its client to wait: by OpenAI's header, HTTP's own, or the RateLimit of Hugging Face. */
export function retryAfterMs(header: (name: string) => string | null | undefined): number | undefined {
  const after = header('retry-after') ?? '';
  const waits = [
    Number.parseFloat(header('retry-after-ms') ?? ''),
    1000 * Number.parseFloat(after),
    Date.parse(after) - Date.now(),
    1000 * Number(/;\s*r=0\s*;\s*t=(\d+)/.exec(header('ratelimit') ?? '')?.[1]),
  ];
  return waits.find((wait) => wait >= 0);
}
