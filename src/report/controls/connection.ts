import { useState } from 'preact/hooks';
import { GroundwireError } from '../../core/errors.ts';
import { createTransport } from '../../integrations/client/transport.ts';

/** To the server that this page came from. */
export interface Connection {
  /** A request that is refused for its key waits for another, and is then sent again. */
  post<Result>(path: string, body: object, signal: AbortSignal): Promise<Result>;
  /** Rejects unless the server takes the key. */
  unlock(key: string, signal: AbortSignal): Promise<void>;
}

export function useConnection(page: string, needsKey: boolean): { connection: Connection; isLocked: boolean } {
  const [isLocked, setLocked] = useState(needsKey);
  const [connection] = useState(() => connect(page, setLocked));
  return { connection, isLocked };
}

function connect(page: string, setLocked: (isLocked: boolean) => void): Connection {
  // The key lives here and nowhere else.
  let apiKey: string | undefined;
  const waiting: (() => void)[] = [];
  const send = (path: string, body: object, signal: AbortSignal, key = apiKey): Promise<Response> =>
    createTransport({ url: new URL('.', location.href), apiKey: key }).post(path, body, signal);

  async function post<Result>(path: string, body: object, signal: AbortSignal): Promise<Result> {
    try {
      return await (await send(path, body, signal)).json();
    } catch (error) {
      if (!isUnauthorized(error)) throw error;
      setLocked(true);
      await new Promise<void>((resume) => waiting.push(resume));
      return post(path, body, signal);
    }
  }
  async function unlock(key: string, signal: AbortSignal): Promise<void> {
    await send(`/${page}/key`, {}, signal, key).catch((error: unknown) => {
      throw isUnauthorized(error) ? new Error('The server refused that key. Check it, and enter it again.') : error;
    });
    apiKey = key;
    setLocked(false);
    for (const resume of waiting.splice(0)) resume();
  }
  return { post, unlock };
}

function isUnauthorized(error: unknown): boolean {
  return error instanceof GroundwireError && error.code === 'UNAUTHORIZED';
}
