import { elapsedMs, type Severity, type Timestamp } from 'klog-parser';
import type { Stall } from 'klog-parser/apiserver';
import { clock, counted, seconds } from '../lib/terminal.js';
import { bar, causeColor, centered, COLORS, element, heading, line, MARGIN, roundUp, text, WIDTH } from './svg.js';

export const TIMELINE_HEIGHT = 290;
export type Second = { start: Timestamp; value: Record<Severity, number> };

const LEFT = MARGIN + 44;
const PLOT_WIDTH = WIDTH - MARGIN - LEFT;
const PLOT_HEIGHT = 170;
const MAX_BARS = 120;
const ROUND_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200];
const SEVERITIES = ['info', 'warning', 'error'] as const;
const CAUSES = ['etcd', 'webhook', 'other'] as const;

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
  const period = barSeconds === 1 ? 'second' : `${barSeconds} s`;
  let svg = heading(top, `Records per ${period}, square-root scale`) + drawLegend(top);

  const gridCounts = [0.015, 0.08, 0.25].map((part) => roundUp(Math.max(1, tallest * part)));
  for (const count of new Set([0, ...gridCounts, tallest])) {
    const y = floor - heightOf(count);
    svg += line(LEFT, y, LEFT + PLOT_WIDTH, y) + text(LEFT - 8, y + 4, String(count), { 'text-anchor': 'end' });
  }
  svg += text(LEFT - 8, floor + 22, 'stalls, s', { 'text-anchor': 'end' });
  for (const { start, durationMs, cause, traces } of stalls) {
    const startSecond = elapsedMs(first, start) / 1000;
    const x = xOf(startSecond);
    const area = { x, width: Math.max(2, xOf(startSecond + durationMs / 1000) - x), fill: causeColor(cause) };
    const tooltip = `${clock(start)}: ${seconds(durationMs)}, ${cause}, ${counted(traces, 'trace')}`;
    svg += element('rect', { ...area, y: floor - PLOT_HEIGHT, height: PLOT_HEIGHT, opacity: 0.1 });
    svg += bar({ ...area, y: floor + 8, height: 20, rx: 2 }, tooltip);
    if (area.width < 19) continue;
    svg += centered(x + area.width / 2, floor + 22, (durationMs / 1000).toFixed(1), { fill: '#fff', 'font-size': 10 });
  }
  bars.forEach((sums, index) => {
    const [x, width] = [xOf(index * barSeconds) + 0.5, PLOT_WIDTH / bars.length - 1];
    let stacked = 0;
    for (const severity of SEVERITIES.filter((severity) => sums[severity] > 0).reverse()) {
      const height = heightOf(stacked + sums[severity]) - heightOf(stacked);
      stacked += sums[severity];
      const tooltip = `${clockAfter(first, index * barSeconds)}: ${sums[severity]} ${severity}`;
      svg += bar({ x, y: floor - heightOf(stacked), width, height, fill: COLORS[severity] }, tooltip);
    }
  });
  const tickSeconds = roundSeconds(totalSeconds / 8);
  const firstTick = (tickSeconds - (secondOfDay(first) % tickSeconds)) % tickSeconds;
  for (let second = firstTick; second < totalSeconds; second += tickSeconds) {
    const x = xOf(second);
    svg += line(x, floor + 30, x, floor + 36) + centered(x, floor + 50, clockAfter(first, second));
  }
  return svg;
}

function sumIntoBars(counts: readonly Second[], first: Timestamp, barSeconds: number) {
  const indexOf = (time: Timestamp): number => Math.max(0, Math.floor(elapsedMs(first, time) / 1000 / barSeconds));
  const length = indexOf(counts.at(-1)?.start ?? first) + 1;
  const bars = Array.from({ length }, () => ({ info: 0, warning: 0, error: 0 }));
  for (const { start, value } of counts) {
    const sums = bars[Math.min(indexOf(start), length - 1)];
    if (!sums) continue;
    sums.info += value.info;
    sums.warning += value.warning;
    sums.error += value.error + value.fatal;
  }
  return bars;
}

function drawLegend(y: number): string {
  let [svg, x] = ['', WIDTH - MARGIN - 500];
  for (const key of [...SEVERITIES, ...CAUSES]) {
    const label = CAUSES.some((cause) => cause === key) ? `${key} stall` : key;
    svg += element('rect', { x, y: y - 10, width: 11, height: 11, rx: 2, fill: COLORS[key] }) + text(x + 16, y, label);
    x += 34 + label.length * 6.4;
  }
  return svg;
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
