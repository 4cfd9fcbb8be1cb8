export type { Audit } from './collection/audit.ts';
export { type Index, type IndexOptions, openIndex } from './collection/open-index.ts';
export type { SearchOptions } from './collection/search/plan.ts';
export type { Question } from './collection/search/questions.ts';
export type { Evidence, SearchResult } from './collection/search/result.ts';
export type { CallOptions, Progress } from './core/call.ts';
export type { Document } from './core/document.ts';
export { type ErrorCode, GroundwireError } from './core/errors.ts';
export type { Embedder, Entailer, Generator, Message, Reader, Reranker } from './core/models.ts';
export { type EvaluateAnswersOptions, evaluateAnswers } from './evaluate/evaluate-answers.ts';
export { type EvaluateGateOptions, evaluateGate } from './evaluate/evaluate-gate.ts';
export type { AnswersEvaluation, GateEvaluation } from './evaluate/result.ts';
export type { Retriever, RetrieverHit } from './gate/retriever.ts';
export type { Gate, GateDecision, GateOptions } from './gate/retriever-gate.ts';
export { auditVectors, type VectorAudit } from './guard/audit-vectors.ts';
export { fastMcd } from './guard/fast-mcd.ts';
export { applyRepair, type Repair } from './guard/repair.ts';
export { createEmbedder } from './models/embedder.ts';
export { createEntailer } from './models/entailer.ts';
export { createHashingEmbedder } from './models/hashing-embedder.ts';
export { createReranker } from './models/reranker.ts';
export {
  type AskEvent,
  type AskOptions,
  type AskResult,
  createPipeline,
  type Pipeline,
  type PipelineOptions,
} from './pipeline/ask.ts';
export type { Citation } from './pipeline/citations.ts';
export { calibrateGate, loadGate } from './pipeline/create-gate.ts';
export { createGenerator, type GeneratorOptions } from './pipeline/create-generator.ts';
export {
  createVerifier,
  type LabelledAnswer,
  type Verifier,
  type VerifierOptions,
} from './pipeline/create-verifier.ts';
export { createLog } from './pipeline/watch/create-log.ts';
export type { Log, LogRow } from './pipeline/watch/log-row.ts';
export type { Verdict } from './pipeline/watch/watch.ts';
export type { VerifierConfig } from './verify/config.ts';
export type { VerifyInput } from './verify/input.ts';
export type { ClaimResult, Verification } from './verify/result.ts';
