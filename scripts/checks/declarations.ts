import { dirname, resolve } from 'node:path';
import ts from 'typescript';

/** The bundler numbers names that clash, in an order that means nothing. */
const NUMBERING = /\$\d+\b/g;

/**
 * What each entry point exports, then every declaration that those reach, without comments. All is sorted, so that
 * moving code changes nothing. `entries` holds each entry point's built declaration file under its name.
 */
export function describeDeclarations(entries: ReadonlyMap<string, string>): string {
  const program = ts.createProgram([...entries.values()], { module: ts.ModuleKind.NodeNext, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const folders = [...entries.values()].map((file) => resolve(dirname(file)));
  const reached = new Set<ts.Node>();

  const reach = (symbol: ts.Symbol | undefined): void => {
    const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    for (const declaration of target?.declarations ?? []) {
      const statement = ts.findAncestor(declaration, ({ parent }) => parent !== undefined && ts.isSourceFile(parent));
      const file = resolve(declaration.getSourceFile().fileName);
      if (statement && folders.some((folder) => file.startsWith(folder))) reached.add(statement);
    }
  };
  const visit = (node: ts.Node): void => {
    if (ts.isIdentifier(node)) reach(checker.getSymbolAtLocation(node));
    ts.forEachChild(node, visit);
  };

  const lists = [...entries].map(([name, file]) => {
    const source = program.getSourceFile(file);
    const module = source && checker.getSymbolAtLocation(source);
    if (!module) throw new Error(`${file} is missing or exports nothing. Run: npm run build`);
    const exported = checker.getExportsOfModule(module);
    exported.forEach(reach);
    // What it adds to another library's types, such as a test runner's matchers, is public too.
    for (const statement of source.statements) if (ts.isModuleDeclaration(statement)) reached.add(statement);
    return [`### ${name}`, '', ...exported.map((symbol) => `- ${symbol.name}`).sort()].join('\n');
  });
  // A set's iterator also visits what is added meanwhile.
  for (const statement of reached) visit(statement);

  const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
  const texts = [...reached].map((statement) =>
    printer
      .printNode(ts.EmitHint.Unspecified, statement, statement.getSourceFile())
      .replace(/^(?:export )?(?:declare )?/, '')
      .replace(NUMBERING, ''),
  );
  const keyOf = (text: string): string => text.replace(/^\w+ /, '');
  const sorted = [...new Set(texts)].sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  return [...lists, `### Declarations\n\n\`\`\`ts\n${sorted.join('\n')}\n\`\`\``].join('\n\n');
}
