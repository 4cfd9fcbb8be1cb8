// Who may call: the Host and Origin checks that keep web pages out, and the key.
import { createHash, timingSafeEqual } from 'node:crypto';
import { BlockList, isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import { cors } from 'hono/cors';
import { GroundwireError } from '../../core/errors.ts';
import { demand } from '../../core/validate.ts';

export interface AccessOptions {
  /** The address that the server binds to. */
  readonly host: string;
  readonly apiKey?: string;
  /** Further names by which the server is reached, or "*". */
  readonly allowHost?: readonly string[];
  /** Origins whose pages may call it, or "*". */
  readonly allowOrigin?: readonly string[];
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export function validateAccess({ host, apiKey, allowHost = [], allowOrigin = [] }: AccessOptions): void {
  const refuse = (message: string): never => {
    throw new GroundwireError('INVALID_OPTION', message);
  };
  if (apiKey === undefined && !isLoopback(host)) {
    refuse(`Other machines could reach the server at "${host}". Set GROUNDWIRE_API_KEY to bind there.`);
  }
  if (apiKey !== undefined && !/^[!-~]+$/.test(apiKey)) {
    refuse('GROUNDWIRE_API_KEY must be printable ASCII with no spaces, and not empty. Set a long random one.');
  }
  for (const name of allowHost) {
    demand(nameOf(name) !== undefined, '--allow-host', 'a host name, such as rag.example.com', name);
  }
  for (const origin of allowOrigin) {
    const isOrigin = origin === '*' || originOf(origin) !== undefined;
    demand(isOrigin, '--allow-origin', 'an origin, such as https://app.example.com', origin);
  }
}

/** Refuses names that aren't the server's, which is how a page would reach it by rebinding its own in DNS. */
export function checkHost({ host, allowHost = [] }: AccessOptions): MiddlewareHandler {
  const names = new Set([host, ...allowHost].map(nameOf).filter((name) => name !== undefined));
  // An address can't be rebound, and is what a container's probes use.
  const isOwn = (name: string): boolean => names.has(name) || isLoopback(name) || (!isLoopback(host) && isIP(name) > 0);
  return (c, next) => {
    if (names.has('*') || isOwn(nameOf(c.req.header('host') ?? '') ?? '')) return next();
    throw new GroundwireError('FORBIDDEN', "The Host header isn't a name of this server. Add it with --allow-host.");
  };
}

/** Lets in the server's own pages and the allowed origins, and answers the latter's CORS preflights. */
export function checkOrigin({ allowOrigin = [] }: AccessOptions): MiddlewareHandler {
  const origins = new Set(allowOrigin.map((origin) => originOf(origin) ?? origin));
  const share = cors({
    origin: (origin) => origin,
    allowMethods: ['GET', 'POST'],
    exposeHeaders: ['Retry-After'],
    maxAge: 600,
  });
  return (c, next) => {
    const origin = c.req.header('origin');
    if (origin === undefined) return next();
    if (origins.has('*') || origins.has(origin)) return share(c, next);
    if (originOf(origin) && new URL(origin).host === c.req.header('host')?.toLowerCase()) return next();
    throw new GroundwireError('FORBIDDEN', 'Pages of this origin may not call the server. Add it with --allow-origin.');
  };
}

export function checkKey({ apiKey }: AccessOptions): MiddlewareHandler {
  // Digests have one length, so the comparison takes the same time whatever was sent.
  const digest = (key: string): Buffer => createHash('sha256').update(key).digest();
  return (c, next) => {
    const [, given = ''] = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '') ?? [];
    if (apiKey === undefined || timingSafeEqual(digest(given), digest(apiKey))) return next();
    const message = "The key is missing or wrong. Send the server's GROUNDWIRE_API_KEY as `Authorization: Bearer KEY`.";
    throw new GroundwireError('UNAUTHORIZED', message);
  };
}

function isLoopback(name: string): boolean {
  return name === 'localhost' || (isIP(name) > 0 && LOOPBACK.check(name, isIP(name) === 6 ? 'ipv6' : 'ipv4'));
}

/** A host without its port or brackets, in lower case. */
function nameOf(host: string): string | undefined {
  if (/[/@?#\\]/.test(host)) return undefined;
  return URL.parse(`http://${host}`)?.hostname.replace(/^\[|\]$/g, '');
}

function originOf(text: string): string | undefined {
  const url = URL.parse(text);
  return url?.host ? `${url.protocol}//${url.host}` : undefined;
}
