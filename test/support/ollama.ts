/** The real server that .ci/ollama runs. Without it, this says what is left out. */
export function realOllama(tests: string): { url: string; model: string } | undefined {
  const { GROUNDWIRE_TEST_OLLAMA: url, GROUNDWIRE_TEST_OLLAMA_MODEL: model } = process.env;
  if (url && model) return { url, model };
  process.stderr.write(
    `LEFT OUT: ${tests}, because GROUNDWIRE_TEST_OLLAMA is not set. \`.ci/ollama npm test\` supplies a server.\n`,
  );
  return undefined;
}
