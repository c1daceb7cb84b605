import { traceTimeline, type KlogEntry } from 'klog-parser';
import { slowRequest } from 'klog-parser/apiserver';
import { clock, seconds } from '../lib/terminal.js';
import { bar, causeColor, centered, COLORS, heading, line, MARGIN, roundUp, shorten, text, WIDTH } from './svg.js';

const LEFT = MARGIN + 270;
const PLOT_WIDTH = WIDTH - MARGIN - 80 - LEFT;
const ROW_HEIGHT = 24;
const MAX_ROWS = 40;

/** A trace and its steps, one to a row. */
export function drawWaterfall(top: number, entry: KlogEntry | undefined): { svg: string; height: number } {
  const request = entry && slowRequest(entry);
  if (!entry?.trace || !request) return { svg: heading(top, 'No requests were traced'), height: 10 };
  const { trace } = entry;
  const steps = traceTimeline(trace);
  const rows = [
    { name: trace.name, depth: 0, startMs: 0, durationMs: trace.durationMs, isUpperBound: false },
    ...steps
      .slice(0, MAX_ROWS)
      .map(({ step, depth, startMs }) => ({ ...step, depth: depth + 1, startMs, isUpperBound: step.kind === 'span' })),
  ];
  const totalMs = Math.max(1, trace.durationMs);
  const xOf = (ms: number): number => LEFT + (Math.max(0, Math.min(ms, totalMs)) / totalMs) * PLOT_WIDTH;
  const rowsTop = top + 36;
  const bottom = rowsTop + rows.length * ROW_HEIGHT;

  const details = [`ended ${clock(request.end)}`, request.client, request.verb, request.url];
  let svg = heading(top, `Slowest trace: ${seconds(trace.durationMs)}, cause ${request.cause}`);
  svg += text(MARGIN, top + 20, shorten(details.filter(Boolean).join('  ·  '), 130));
  for (let ms = 0; ms <= totalMs; ms += roundUp(totalMs / 7)) {
    svg += line(xOf(ms), rowsTop, xOf(ms), bottom) + centered(xOf(ms), bottom + 16, `${Number(ms.toFixed(1))} ms`);
  }
  rows.forEach(({ name, depth, startMs, durationMs, isUpperBound }, index) => {
    const y = rowsTop + index * ROW_HEIGHT;
    const indent = Math.min(depth, 8);
    const duration = `${isUpperBound ? '≤ ' : ''}${Math.floor(durationMs)} ms`;
    svg += text(MARGIN + indent * 14, y + 16, shorten(name, 38 - indent * 2), { fill: COLORS.ink });
    svg += text(WIDTH - MARGIN, y + 16, duration, { 'text-anchor': 'end' });
    if (startMs === null) return;
    const width = Math.max(2, xOf(startMs + durationMs) - xOf(startMs));
    const fill = depth === 0 ? COLORS.other : causeColor(request.cause);
    const area = { x: xOf(startMs), y: y + 5, width, height: 14, rx: 2 };
    svg += bar({ ...area, fill, opacity: isUpperBound ? 0.35 : 1 }, `${name}: ${duration}`);
  });
  if (steps.length > MAX_ROWS) svg += text(MARGIN, bottom + 16, `and ${steps.length - MAX_ROWS} more steps`);
  return { svg, height: bottom + 16 - top };
}
