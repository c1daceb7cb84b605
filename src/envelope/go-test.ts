import { readJsonLine, stringOrNull } from './escaped.js';
import type { Layer } from './layer.js';

/**
 * `go test -json`: `{"Time":"...","Action":"output","Test":"TestX","Output":"text\n"}`. Its time is left out,
 * because tests print logs that were written long before and in other zones.
 */
export function readGoTest(line: string): Layer | null {
  const json = line.startsWith('{"Time":"') || line.startsWith('{"Action":"') ? readJsonLine(line, 'Output') : null;
  if (json?.members['Action'] !== 'output') return null;
  const { members, content } = json;
  const writer = `go-test ${stringOrNull(members['Package']) ?? ''} ${stringOrNull(members['Test']) ?? ''}`;
  return { content, writer, facts: {}, continues: content.text.endsWith('\n') ? 'no' : 'yes' };
}
