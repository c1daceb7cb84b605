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

/** What a declaration file exports, in order of name and without comments, whichever file each part stands in. */
export function publicDeclarations(path) {
  const program = ts.createProgram([path], { ...OPTIONS, types: [] });
  const checker = program.getTypeChecker();
  const printer = ts.createPrinter({ removeComments: true });
  return checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((exported) => checker.getAliasedSymbol(exported).declarations)
    .map((node) => `${printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())}\n`)
    .join('');
}
