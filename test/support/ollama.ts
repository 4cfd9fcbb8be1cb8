/** The real server that .ci/ollama runs. Without it, this says what is left out, or throws in CI, where nothing may be. */
export function realOllama(tests: string): { url: string; model: string } | undefined {
  const { GROUNDWIRE_TEST_OLLAMA: url, GROUNDWIRE_TEST_OLLAMA_MODEL: model } = process.env;
  if (url && model) return { url, model };
  const message = `${tests}, because GROUNDWIRE_TEST_OLLAMA is not set. \`.ci/ollama npm test\` supplies a server.`;
  if (process.env.CI === 'true') throw new Error(`Can't run ${message}`);
  process.stderr.write(`LEFT OUT: ${message}\n`);
  return undefined;
}
