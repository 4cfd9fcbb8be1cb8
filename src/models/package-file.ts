/** The path of one of package.json's `imports`, found so that a bundler, such as that of Next.js, leaves it in place. */
export function packageFile(specifier: string): string {
  return process
    .getBuiltinModule('node:module')
    .createRequire(import.meta.url)
    .resolve(specifier);
}
