import { z } from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { askRequest, searchRequest, verifyRequest } from '../schemas/requests.ts';
import {
  askEvent,
  askResult,
  claim,
  evidence,
  failure,
  health,
  searchResult,
  verification,
} from '../schemas/results.ts';

const SCHEMAS = {
  VerifyRequest: verifyRequest,
  SearchRequest: searchRequest,
  AskRequest: askRequest,
  Claim: claim,
  Verification: verification,
  Evidence: evidence,
  SearchResult: searchResult,
  AskResult: askResult,
  AskEvent: askEvent,
  Failure: failure,
  Health: health,
};
type Name = keyof typeof SCHEMAS;

const FAILURES = {
  400: 'Bad input.',
  401: 'The key is missing or wrong.',
  403: 'The Host or Origin is not allowed.',
  404: 'The server has no source, or no such collection.',
  413: 'The body, or a text in it, is too long.',
  500: 'A model or the index failed.',
};

const uri = (name: string): string => `#/components/schemas/${name}`;
const json = (name: Name): object => ({ 'application/json': { schema: { $ref: uri(name) } } });

export function openApiDocument({ hasKey }: { readonly hasKey: boolean }): object {
  const events = { 'text/event-stream': { schema: { $ref: uri('AskEvent') } } };
  return {
    openapi: '3.1.0',
    info: { title: 'groundwire', version: manifest.version, description: manifest.description },
    security: hasKey ? [{ key: [] }] : [],
    paths: {
      '/v1/verify': post('verify', 'Check each claim of an answer', 'VerifyRequest', json('Verification')),
      '/v1/search': post('search', 'Find the evidence for a question, or none', 'SearchRequest', json('SearchResult')),
      '/v1/ask': post('ask', 'Answer with citations, or refuse', 'AskRequest', { ...json('AskResult'), ...events }),
      '/health': probe('health', 'Whether the process is alive', { 200: 'It is.' }),
      '/ready': probe('ready', 'Whether it is ready for requests', {
        200: 'It is.',
        503: 'It is starting or stopping.',
      }),
      '/metrics': {
        get: {
          operationId: 'metrics',
          summary: 'Prometheus metrics',
          responses: {
            200: { description: 'The metrics.', content: { 'text/plain': { schema: { type: 'string' } } } },
          },
        },
      },
    },
    components: { schemas: schemas(), securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
  };
}

function post(operationId: string, summary: string, request: Name, content: object): object {
  const responses = {
    200: { description: 'The result. A refusal or an ungrounded answer is a result too.', content },
    ...described(FAILURES, 'Failure'),
    503: {
      description: 'The queue is full, or the server is stopping.',
      headers: { 'Retry-After': { description: 'Seconds to wait.', schema: { type: 'integer' } } },
      content: json('Failure'),
    },
  };
  return { post: { operationId, summary, requestBody: { required: true, content: json(request) }, responses } };
}

function probe(operationId: string, summary: string, statuses: Record<number, string>): object {
  return { get: { operationId, summary, security: [], responses: described(statuses, 'Health') } };
}

function described(statuses: Record<number, string>, name: Name): object {
  const entries = Object.entries(statuses);
  return Object.fromEntries(entries.map(([status, description]) => [status, { description, content: json(name) }]));
}

function schemas(): object {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(SCHEMAS)) registry.add(schema, { id });
  const converted = Object.entries(z.toJSONSchema(registry, { io: 'input', uri }).schemas);
  // Inside an OpenAPI document, a schema takes its address and dialect from the document.
  return Object.fromEntries(converted.map(([name, { $id: _, $schema: __, ...schema }]) => [name, schema]));
}
