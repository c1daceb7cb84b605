import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const toAnchor = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');
const anchorsOf = (page) => [...readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, text]) => toAnchor(text));

/** The links of a page that lead to no file, or to no heading in it. */
export function brokenLinksOf(page) {
  const links = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(([, link]) => link);
  return links.filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path === '' ? page : join(dirname(page), path);
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
}
