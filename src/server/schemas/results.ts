// The results, as the OpenAPI document and the MCP tools describe them. Objects are open, since fields may be added.
import { z } from 'zod';
import { STEPS } from '../../conversation/interpret/interpret.ts';
import { GATES } from '../../gate/decide.ts';
import { rowId } from './requests.ts';

const id = rowId.optional().describe("The request's.");
const score = z.number().nullable();
const warnings = z.array(z.string());
const url = z.string().optional().describe('The address of the page.');
const span = { start: z.int(), end: z.int() };
const location = {
  line: z.int().optional(),
  page: z.int().optional(),
  row: z.int().optional(),
  sheet: z.string().optional(),
  slide: z.int().optional(),
};

const place = z.looseObject({ passage: z.int(), id: z.string().optional(), ...span });

export const claim = z.looseObject({
  text: z.string(),
  ...span,
  verdict: z.enum(['supported', 'unsupported', 'contradicted']),
  risk: z.number().describe("The probability that the context doesn't back the claim."),
  reason: z.string(),
  decidedBy: z.enum(['rule', 'checker', 'judge']).optional(),
  evidence: z.array(place),
  offending: z.array(z.looseObject(span)),
  spans: z.array(z.looseObject(span)).optional().describe('The words at fault, in a claim that is not supported.'),
  miscitations: z
    .array(
      place.extend({ passage: z.int().nullable().describe('The one that does back the claim.'), reason: z.string() }),
    )
    .optional()
    .describe(
      "Citation markers that name no passage, or one that doesn't back the claim. The offsets index the answer.",
    ),
  disputedBy: place.optional().describe('Where another passage says otherwise, for a supported claim.'),
});

export const verification = z.looseObject({
  id,
  verdict: z.enum(['grounded', 'ungrounded', 'no-claims']),
  risk: z.number().describe('That of the riskiest claim.'),
  claims: z.array(claim),
  method: z.enum(['claims', 'lexical', 'cgs']),
  threshold: z.number(),
  cgs: z
    .looseObject({
      s1: score,
      s1Source: z.enum(['logprobs', 'prompt-logprobs', 'yes-probability']).nullable(),
      s2: z.number(),
      s3: z.number(),
      truncated: z.boolean(),
      mode: z.enum(['lite', 'full']),
      direction: z.enum(['grounding', 'risk']),
      weights: z.looseObject({ alpha: z.number(), beta: z.number(), gamma: z.number() }),
    })
    .nullable(),
  warnings,
});

export const evidence = z.looseObject({
  documentId: z.string(),
  text: z.string(),
  ...span,
  ...location,
  similarity: z.number(),
  zScore: score,
  pValue: score,
  answerProbability: z.number().optional(),
  title: z.string().optional(),
  about: z.string().optional().describe('Its path, title and headings, and any lead-in or table header above it.'),
  url,
  metadata: z.record(z.string(), z.unknown()).optional(),
});

export const searchResult = z.looseObject({
  id,
  hasEvidence: z.boolean(),
  evidence: z.array(evidence).describe('Best first. Empty when `hasEvidence` is false.'),
  nearestMisses: z.array(evidence).describe('The best passages that fell short. They are not evidence.'),
  refusal: z.enum(['noise', 'no-answer', 'no-passages']).nullable(),
  answerProbability: score.describe("That the evidence answers. Null where the answerability model didn't read it."),
  answerThreshold: score.describe('The probability that is demanded.'),
  pValue: score,
  zScore: score,
  extrapolated: z.boolean(),
  method: z.enum(GATES),
  threshold: score,
  sigma: score,
  relaxedFrom: score,
  calibration: z.enum(['bank', 'own', 'provisional']).nullable(),
  noiseFloor: z
    .looseObject({
      mean: z.number(),
      standardDeviation: z.number(),
      basis: z.enum(['passages', 'questions', 'random-directions']),
      gaussianPValue: score,
    })
    .nullable(),
  shortAnswer: z.looseObject({ documentId: z.string(), text: z.string(), ...span }).nullable(),
  guard: z.enum(['repair', 'filter']).nullable(),
  searchedQuestion: z.string().nullish().describe('What was searched for. Null for small talk.'),
  interpreted: z.array(z.enum(STEPS)).describe('The steps by which that differs from what was typed.'),
  parts: z
    .array(z.looseObject({ searchedQuestion: z.string(), hasEvidence: z.boolean(), evidence: z.array(evidence) }))
    .describe('The result of each question, where the message had several.'),
  isFollowUp: z.boolean().optional().describe('True when earlier messages went into it.'),
  warnings,
});

export const askResult = searchResult.extend({
  status: z.enum([
    'answered',
    'flagged',
    'redacted',
    'no-evidence',
    'declined',
    'withheld',
    'small-talk',
    'unverified',
  ]),
  answer: z.string().nullable(),
  citations: z.array(z.looseObject({ claim: z.int(), documentId: z.string(), ...span, ...location, url })),
  verification: verification.nullable(),
  truncated: z.boolean().describe("True when the LLM's token limit stopped the answer."),
  draft: z.looseObject({ answer: z.string(), verification }).optional(),
});

export const failure = z.looseObject({ id, error: z.looseObject({ code: z.string(), message: z.string() }) });

export const askEvent = z.discriminatedUnion('type', [
  z.looseObject({ type: z.literal('text'), text: z.string(), start: z.int(), claims: z.array(claim) }),
  z.looseObject({ type: z.literal('result'), result: askResult }),
  failure.extend({ type: z.literal('error') }),
]);

export const health = z.looseObject({ status: z.enum(['ok', 'ready', 'starting', 'stopping']) });
