// groundwire/ai-sdk. It imports nothing from `ai`, not even types, so it works with whichever copy the user has.
export type { Checked, Verdict } from '../checking.ts';
export type { ContextRequest } from './call.ts';
export { type MiddlewareOptions, type VerifyingMiddleware, verifyingMiddleware } from './middleware.ts';
export { createSearchTool, type SearchTool, type SearchToolResult } from './search-tool.ts';
