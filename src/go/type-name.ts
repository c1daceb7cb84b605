/** Matches a bracket and what it holds. The bounds keep a search linear, and the regex engine's stack small. */
function bracketed(open: string, close: string, depth = 4): string {
  const inner = depth === 1 ? '' : `|${bracketed(open, close, depth - 1)}`;
  return `\\${open}(?:[^\\${open}\\${close}]${inner}){0,1000}\\${close}`;
}

const NAME = '[A-Za-z_]\\w*';
const SQUARE = /* @__PURE__ */ bracketed('[', ']');
const CONTAINER = `(?:\\[\\d*\\]|map${SQUARE})\\*{0,2}`;
const LITERAL = `(?:struct|interface) ${/* @__PURE__ */ bracketed('{', '}')}`;

/** The source of a regex for a type as `fmt` prints it: `Name`, `pkg.Name[T]`, `[]*T`, `map[K]T` or `struct { … }`. */
export const TYPE_NAME = `(?:${CONTAINER}){0,8}\\b(?:${LITERAL}|${NAME}(?:\\.${NAME}(?:${SQUARE})?)?)`;
