// From the bytes of an HTTP body to a request. The outcome is plain data, since another thread may do the work.
import type { z } from 'zod';
import { GroundwireError } from '../../core/errors.ts';
import {
  type AskRequest,
  askRequest,
  parseRequest,
  rowId,
  type SearchRequest,
  searchRequest,
  type VerifyRequest,
  verifyRequest,
} from './requests.ts';

export interface Requests {
  readonly verify: VerifyRequest;
  readonly search: SearchRequest;
  readonly ask: AskRequest;
}

export type Body<Request> = { readonly id?: string | number } & (
  | { readonly request: Request }
  | { readonly fault: string }
);

export type ReadBody = <Kind extends keyof Requests>(
  kind: Kind,
  bytes: Uint8Array,
  signal: AbortSignal,
) => Body<Requests[Kind]> | Promise<Body<Requests[Kind]>>;

const SCHEMAS: { readonly [Kind in keyof Requests]: z.ZodType<Requests[Kind]> } = {
  verify: verifyRequest,
  search: searchRequest,
  ask: askRequest,
};

export function parseBody<Kind extends keyof Requests>(kind: Kind, bytes: Uint8Array): Body<Requests[Kind]> {
  return parseBodyWith(SCHEMAS[kind], bytes);
}

export function parseBodyWith<Request>(schema: z.ZodType<Request>, bytes: Uint8Array): Body<Request> {
  let id: string | number | undefined;
  try {
    const body: { id?: unknown } | null = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
    id = rowId.safeParse(body?.id).data;
    return { id, request: parseRequest(schema, body) };
  } catch (error) {
    const fault = error instanceof GroundwireError ? error.message : 'The body must be one JSON object, in UTF-8.';
    return { id, fault };
  }
}
