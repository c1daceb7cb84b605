import { elapsedMs, type Severity, type Timestamp } from 'klog-parser';
import type { Stall } from 'klog-parser/apiserver';
import { clock, counted, seconds } from '../lib/terminal.js';
import { bar, causeColor, COLORS, element, heading, line, MARGIN, roundUp, text, WIDTH } from './svg.js';

export const TIMELINE_HEIGHT = 290;
export type Second = { start: Timestamp; value: Record<Severity, number> };

const LEFT = MARGIN + 44;
const PLOT_WIDTH = WIDTH - MARGIN - LEFT;
const PLOT_HEIGHT = 170;
const MAX_BARS = 120;
const ROUND_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200];
const LEGEND = {
  info: 'info',
  warning: 'warning',
  error: 'error',
  etcd: 'etcd stall',
  webhook: 'webhook stall',
  other: 'other stall',
} as const;

/** Records over time as stacked bars, with the stalls behind and below them. */
export function drawTimeline(top: number, counts: readonly Second[], stalls: readonly Stall[]): string {
  const [first, last] = [counts[0]?.start, counts.at(-1)?.start];
  if (!first || !last) return '';
  const barSeconds = roundSeconds((elapsedMs(first, last) / 1000 + 1) / MAX_BARS);
  const bars = sumIntoBars(counts, first, barSeconds);
  const totalSeconds = bars.length * barSeconds;
  const tallest = Math.max(2, ...bars.map(({ info, warning, error }) => info + warning + error));

  const floor = top + 24 + PLOT_HEIGHT;
  const xOf = (second: number): number =>
    LEFT + (Math.max(0, Math.min(second, totalSeconds)) / totalSeconds) * PLOT_WIDTH;
  // On a linear scale, the burst at startup would flatten everything else.
  const heightOf = (count: number): number => Math.sqrt(count / tallest) * PLOT_HEIGHT;
  let svg =
    heading(top, `Records per ${barSeconds === 1 ? 'second' : `${barSeconds} s`}, square-root scale`) + drawLegend(top);

  for (const count of new Set([
    0,
    ...[0.015, 0.08, 0.25].map((part) => roundUp(Math.max(1, tallest * part))),
    tallest,
  ])) {
    const y = floor - heightOf(count);
    svg += line(LEFT, y, LEFT + PLOT_WIDTH, y) + text(LEFT - 8, y + 4, String(count), { 'text-anchor': 'end' });
  }
  svg += text(LEFT - 8, floor + 22, 'stalls, s', { 'text-anchor': 'end' });
  for (const { start, durationMs, cause, traces } of stalls) {
    const startSecond = elapsedMs(first, start) / 1000;
    const x = xOf(startSecond);
    const area = { x, width: Math.max(2, xOf(startSecond + durationMs / 1000) - x), fill: causeColor(cause) };
    svg += element('rect', { ...area, y: floor - PLOT_HEIGHT, height: PLOT_HEIGHT, opacity: 0.1 });
    svg += bar(
      { ...area, y: floor + 8, height: 20, rx: 2 },
      `${clock(start)}: ${seconds(durationMs)}, ${cause}, ${counted(traces, 'trace')}`,
    );
    if (area.width >= 19)
      svg += text(x + area.width / 2, floor + 22, (durationMs / 1000).toFixed(1), {
        'text-anchor': 'middle',
        fill: '#fff',
        'font-size': 10,
      });
  }
  bars.forEach((sums, index) => {
    let stacked = 0;
    for (const severity of ['error', 'warning', 'info'] as const) {
      if (sums[severity] === 0) continue;
      const height = heightOf(stacked + sums[severity]) - heightOf(stacked);
      stacked += sums[severity];
      const y = floor - heightOf(stacked);
      const area = {
        x: xOf(index * barSeconds) + 0.5,
        y,
        width: PLOT_WIDTH / bars.length - 1,
        height,
        fill: COLORS[severity],
      };
      svg += bar(area, `${clockAfter(first, index * barSeconds)}: ${sums[severity]} ${severity}`);
    }
  });
  const tickSeconds = roundSeconds(totalSeconds / 8);
  for (
    let second = (tickSeconds - (secondOfDay(first) % tickSeconds)) % tickSeconds;
    second < totalSeconds;
    second += tickSeconds
  ) {
    svg +=
      line(xOf(second), floor + 30, xOf(second), floor + 36) +
      text(xOf(second), floor + 50, clockAfter(first, second), { 'text-anchor': 'middle' });
  }
  return svg;
}

function sumIntoBars(counts: readonly Second[], first: Timestamp, barSeconds: number) {
  const indexOf = (time: Timestamp): number => Math.max(0, Math.floor(elapsedMs(first, time) / 1000 / barSeconds));
  const bars = Array.from({ length: indexOf(counts.at(-1)?.start ?? first) + 1 }, () => ({
    info: 0,
    warning: 0,
    error: 0,
  }));
  for (const { start, value } of counts) {
    const sums = bars[Math.min(indexOf(start), bars.length - 1)];
    if (!sums) continue;
    sums.info += value.info;
    sums.warning += value.warning;
    sums.error += value.error + value.fatal;
  }
  return bars;
}

function drawLegend(y: number): string {
  let x = WIDTH - MARGIN - 500;
  return Object.entries(LEGEND)
    .map(([key, label]) => {
      const left = x;
      x += 34 + label.length * 6.4;
      return (
        element('rect', {
          x: left,
          y: y - 10,
          width: 11,
          height: 11,
          rx: 2,
          fill: COLORS[key as keyof typeof LEGEND],
        }) + text(left + 16, y, label)
      );
    })
    .join('');
}

function roundSeconds(least: number): number {
  return ROUND_SECONDS.find((round) => round >= least) ?? Math.ceil(least / 86_400) * 86_400;
}

function secondOfDay({ hour, minute, second }: Timestamp): number {
  return (hour * 60 + minute) * 60 + second;
}

function clockAfter(time: Timestamp, addedSeconds: number): string {
  return new Date((secondOfDay(time) + addedSeconds) * 1000).toISOString().slice(11, 19);
}
