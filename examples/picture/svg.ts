import { printable } from '../lib/terminal.js';

export const WIDTH = 960;
export const MARGIN = 32;
export const COLORS = {
  ...{ ink: '#1f2933', faint: '#616e7c', grid: '#e4e7eb' },
  ...{ info: '#b8c4d0', warning: '#e9a820', error: '#d64545', etcd: '#2f6fde', webhook: '#9446ed', other: '#52606d' },
};

type Attributes = Record<string, string | number>;

/** All log text goes through here, so that it stays text. */
function escape(text: string): string {
  return printable(text).replace(/[<>&"'\ufffe\uffff]/g, (unsafe) => `&#${Math.min(unsafe.charCodeAt(0), 0xfffd)};`);
}

export function element(name: string, attributes: Attributes, ...children: string[]): string {
  const written = Object.entries(attributes).map(([key, value]) => {
    return ` ${key}="${typeof value === 'number' ? Number(value.toFixed(2)) : escape(value)}"`;
  });
  return `<${name}${written.join('')}>${children.join('')}</${name}>\n`;
}

export function text(x: number, y: number, content: string, attributes: Attributes = {}): string {
  return element('text', { x, y, ...attributes }, escape(content));
}

export function centered(x: number, y: number, content: string, attributes: Attributes = {}): string {
  return text(x, y, content, { 'text-anchor': 'middle', ...attributes });
}

export function heading(y: number, content: string): string {
  return text(MARGIN, y, content, { 'font-size': 14, 'font-weight': 600, fill: COLORS.ink });
}

/** A rectangle that shows `tooltip` under the pointer. */
export function bar(attributes: Attributes, tooltip: string): string {
  return element('rect', attributes, `<title>${escape(tooltip)}</title>`);
}

export function line(x1: number, y1: number, x2: number, y2: number): string {
  return element('line', { x1, y1, x2, y2, stroke: COLORS.grid });
}

export function shorten(content: string, length: number): string {
  const characters = Array.from(content);
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : content;
}

/** The smallest of 1, 2, 5, 10, 20 and so on that is at least `least`. */
export function roundUp(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

export function causeColor(cause: string): string {
  return cause === 'etcd' ? COLORS.etcd : cause === 'webhook' ? COLORS.webhook : COLORS.other;
}
