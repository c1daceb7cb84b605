import { resolve } from 'node:path';
import ts from 'typescript';

const OPTIONS = {
  strict: true,
  noUncheckedIndexedAccess: true,
  module: ts.ModuleKind.NodeNext,
  target: ts.ScriptTarget.ES2022,
  types: ['node'],
  skipLibCheck: true,
  noEmit: true,
};

/** Type-checks files, and sources that stand in no file, against the built package. Returns the errors. */
export function compile(files, sourcesByName = {}) {
  const virtual = new Map(
    Object.entries(sourcesByName).map(([name, text]) => [resolve(`${name.replace(/\W/g, '-')}.ts`), text]),
  );
  const host = ts.createCompilerHost(OPTIONS);
  const { readFile } = host;
  host.readFile = (path) => virtual.get(resolve(path)) ?? readFile(path);
  const program = ts.createProgram([...files, ...virtual.keys()], OPTIONS, host);
  return ts.getPreEmitDiagnostics(program).map((error) => ts.formatDiagnostic(error, host));
}

/** The symbols that a declaration file exports, in order of name, whichever file each is declared in. */
function exportsOf(path) {
  const program = ts.createProgram([path], { ...OPTIONS, types: [] });
  const checker = program.getTypeChecker();
  return checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((exported) => checker.getAliasedSymbol(exported));
}

/** The names of the exported functions that have no `@example` with a block of TypeScript on any of their overloads. */
export function functionsWithoutExample(path) {
  const hasExample = (node) => /@example\s+\* ```ts\n/.test(node.getFullText());
  return exportsOf(path)
    .filter(({ flags, declarations }) => flags & ts.SymbolFlags.Value && !declarations.some(hasExample))
    .map(({ name }) => name);
}

/** What a declaration file exports, without comments. */
export function publicDeclarations(path) {
  const printer = ts.createPrinter({ removeComments: true });
  return exportsOf(path)
    .flatMap(({ declarations }) => declarations)
    .map((node) => `${printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())}\n`)
    .join('');
}
