// Builds elements. All text from a log goes through here, and becomes text nodes, never markup.

const MAX_TEXT_LENGTH = 20_000;
const MAX_ITEMS = 200;

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (found === null) throw new Error(`index.html has no element with the id ${id}.`);
  return found;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string | null)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className !== '') made.className = className;
  for (const child of children) {
    if (child !== null) made.append(typeof child === 'string' ? printable(shortened(child)) : child);
  }
  return made;
}

/** Spells out the characters that are unseen or that reorder text, so that a log cannot disguise what it says. */
export function printable(text: string): string {
  return text.replace(
    /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** One entry may hold megabytes, which would freeze the page. */
export function shortened(text: string, maxLength = MAX_TEXT_LENGTH): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength)}… (${counted(text.length - maxLength, 'more character')})`;
}

/** Renders a list whose length the log decides, and says how much is left out. */
export function firstOf<Item>(items: readonly Item[], render: (item: Item) => Node): Node[] {
  const more = items.length > MAX_ITEMS ? [element('p', 'muted', `And ${items.length - MAX_ITEMS} more.`)] : [];
  return [...items.slice(0, MAX_ITEMS).map(render), ...more];
}

/** A bar on a track that is `totalMs` long. */
export function bar(className: string, startMs: number, durationMs: number, totalMs: number): HTMLElement {
  const made = element('span', `bar ${className}`);
  const percent = (ms: number) => `${(100 * ms) / (totalMs || 1)}%`;
  made.style.setProperty('--start', percent(startMs));
  made.style.width = percent(durationMs);
  return made;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
