import { dirname, join, relative, sep } from 'node:path';

const SOURCE_ROOT = join(import.meta.dirname, 'src');

/** The folders of `src`. Each imports only from those in the rows above its own. */
const FOLDERS = [
  ['support'],
  ['model'],
  ['syntax'],
  ['envelope'],
  ['time'],
  ['parse/options.js'],
  ['parse/shared'],
  // No stage imports another: each knows only the types that they hand over, and the pipeline joins them.
  ['parse/decode', 'parse/split', 'parse/unwrap', 'parse/frame', 'parse/assemble'],
  ['parse/pipeline.js'],
  ['parse/parser.js'],
  ['foreign'],
  ['input'],
  ['tokenize', 'format'],
  ['reducers'],
  ['index.js'],
  ['findings/shared'],
  ['findings/apiserver', 'findings/cluster', 'fast-check', 'go', 'node'],
  ['triage'],
];

/** What a folder may import from outside the library. */
const PACKAGES = { 'fast-check': /^fast-check$/, node: /^node:/ };

const isIn = (folder, path) => path === folder || path.startsWith(`${folder}/`);
const folderOf = (path) => FOLDERS.flat().find((folder) => isIn(folder, path));
const rowOf = (folder) => FOLDERS.findIndex((row) => row.includes(folder));

/** Why `file` may not import `target`, or `null`. Both are paths from `src`. */
function findFault(file, target) {
  const [from, to] = [file, target].map(folderOf);
  if (from === undefined || to === undefined) return 'Give the folder a row in eslint.import-order.js.';
  return from === to || rowOf(to) < rowOf(from) ? null : `${from} may not import from ${to}.`;
}

export const importOrder = {
  create(context) {
    const fromRoot = (path) => relative(SOURCE_ROOT, path).replaceAll(sep, '/').replace(/\.ts$/, '.js');
    const file = fromRoot(context.filename);
    const check = ({ source }) => {
      if (!source || PACKAGES[folderOf(file)]?.test(source.value)) return;
      const message = source.value.startsWith('.')
        ? findFault(file, fromRoot(join(dirname(context.filename), source.value)))
        : 'The library has no dependency, and runs outside Node too.';
      if (message !== null) context.report({ node: source, message });
    };
    return { ImportDeclaration: check, ExportNamedDeclaration: check, ExportAllDeclaration: check };
  },
};
