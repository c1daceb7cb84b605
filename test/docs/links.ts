import { readFileSync } from 'node:fs';

/** The files that a page links to, as paths from its folder. */
export function linksOf(page) {
  return [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:|#)([^)#\s]+)[^)]*\)/g)].map(([, target]) => target);
}
