// groundwire/langchain
export type { Checked, Verdict } from '../checking.ts';
export type { QuestionInput } from './conversation.ts';
export { type MiddlewareOptions, type VerifyingMiddleware, verifyingMiddleware } from './middleware.ts';
export { createGatedRetriever, createRetriever, type GatedRetriever, hitsFrom } from './retrievers.ts';
export { type AnswerInput, type VerificationOptions, type VerifiedOutput, withVerification } from './verification.ts';
