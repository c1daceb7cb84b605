// What is plainly a secret, by its name or by its shape.
import { slice, type Excerpt } from './excerpt.js';
import type { Value } from './prose.js';

/** How the name of a secret ends, in any case. So `DB_PASSWORD` is one, and `secretName` and `token-file` are not. */
export const SECRET_ENDING = [
  'pass(?:word|wd|phrase)|[_-](?:pass|pwd)',
  'token|secret|credentials?|authorization|cookie|dockerconfigjson',
  '(?:api|access|account|secret|private|client|certificate|encryption|signing|license|master)[_-]?key(?:-?data)?',
].join('|');

const NO_VALUE = /^\s*(?:\*?true|\*?false|null|<?nil>?|\(\*?[\w.]+\)\(nil\)|\[\]|\{\}|<masked>|masked-\d+@[^]*)?\s*$/;
/** `failed to get token: connection refused` */
const PROSE = /^ (?!bearer |basic )[a-z]+[:,]? \S/i;
/** `shop/db`, `db-password`, or a struct or an object that refers to a Secret. */
const REFERENCE = /^\s*(?:[a-z\d]+(?:[-./][a-z\d]+)+\s*$|[&*]?[\w.]*\{|map\[)/;
/** Kubernetes calls an object a secret too, as in `secret` and `imagePullSecret`. */
const MAY_NAME_OBJECT = /^(?:(?!.*(?:[Cc]lient|[Aa]p[ip]|[Jj]wt|[Ss]hared)).*[Ss]ecret)$/;

/** Whether a value under a secret's name is plainly none. */
export function isHarmless(name: string, value: string): boolean {
  if (NO_VALUE.test(value) || (MAY_NAME_OBJECT.test(name) && REFERENCE.test(value))) return true;
  return /(?:token|secret|credentials?)$/i.test(name) && PROSE.test(value);
}

/** Each pattern matches the secret alone. A quote or a slash may be escaped. */
const SHAPES: Record<string, RegExp> = {
  JWT: /eyJ[\w-]{8,4096}\.[\w-]{2,}(?:\.[\w-]*)*/g,
  'private key': /(?<=-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)[^">]*?(?=-----END|\\{0,15}"|>|$)/g,
  'private key in base64': /LS0tLS1CRUdJTiB(?:QUklW|SU0EgUFJJ|FQyBQUkl|PUEVOU1NI)[\w+/=]*/g,
  'password in a URL': /(?<=:\\?\/\\?\/[^\s/:@"]{0,99}:)[^\s/?#"]{1,999}(?=@)|(?<=\w:)[^\s:"]{1,999}(?=@tcp\()/g,
  'signature in a URL': /(?<=(?:[?&]|\\u0026)(?:sig|[\w-]{0,20}signature)=)[\w%+/=-]+/gi,
  'HTTP credentials': /(?<=\b(?:[Bb]earer|Basic) )(?=[\w.~+/-]{0,15}[\d=]|[\w.~+/-]{20})[\w.~+/-]{6,}=*/g,
  'registry credentials': /(?<="auth\\{0,15}": ?\\{0,15}")[\w+/]{8,}=*/g,
  'bootstrap token': /(?<![\w.-])[a-z\d]{6}\.(?=[a-z]{0,15}\d)[a-z\d]{16}(?![\w-]|\.\w)/g,
  // GitHub, GitLab, Slack, Vault and OpenShift start theirs with a fixed word.
  'access token': /(?:gh[pousr]_|github_pat_|glpat-|xox[abps]-|hvs\.|sha256~)[\w-]{20,}/g,
};

export function* secretsByShape(excerpt: Excerpt): Iterable<Value> {
  for (const [name, pattern] of Object.entries(SHAPES)) {
    for (const { 0: secret, index } of excerpt.text.matchAll(pattern)) {
      yield { ...slice(excerpt, index, index + secret.length), name };
    }
  }
}

/** A private key that is printed outside a record has an entry for each line. Call the result with every entry. */
export function createKeyLineFinder(): (message: string) => boolean {
  let isInKey = false;
  return (message) => {
    const marker = message.match(/(?:BEGIN|END)(?= [A-Z ]{0,20}PRIVATE KEY)/g)?.at(-1);
    if (marker !== undefined) isInKey = marker === 'BEGIN';
    return isInKey && /^\s*[A-Za-z\d+/=]+\s*$/.test(message);
  };
}
