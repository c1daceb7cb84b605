import { basename } from 'node:path';
import { combine, countBySeverity, groupByTime, runAsync, select, summary, topBy, type NamedEntry } from 'klog-parser';
import { stalls } from 'klog-parser/apiserver';
import { inputsOf, readInputs, STDIN } from './lib/input.js';
import { counted, dateAndClock, main, noRecordsError, seconds, write } from './lib/terminal.js';
import { COLORS, element, MARGIN, shorten, text, WIDTH } from './picture/svg.js';
import { drawTimeline, TIMELINE_HEIGHT } from './picture/timeline.js';
import { drawWaterfall } from './picture/waterfall.js';

const USAGE = `A log as one self-contained SVG: records over time, the stalls, and the slowest trace.
  tsx examples/picture.ts PATH... > picture.svg`;

const TIMELINE_TOP = 108;

const contents = combine({
  summary: summary(),
  seconds: groupByTime(1000, countBySeverity()),
  stalls: stalls(),
  slowest: topBy(1, (entry) => entry.trace?.durationMs),
});
const ofEntries = select(({ entry }: NamedEntry) => entry, contents);

main(USAGE, {}, async (paths) => {
  const found = await runAsync(readInputs(paths), ofEntries);
  const { records, range } = found.summary;
  if (range === null) throw noRecordsError();

  const names = inputsOf(paths).map((path) => (path === STDIN ? 'standard input' : basename(path)));
  const facts = [
    `${counted(records, 'record')} from ${dateAndClock(range.start)} to ${dateAndClock(range.end)}`,
    `stalled for ${seconds(found.stalls.totalMs)} in ${counted(found.stalls.episodes.length, 'episode')}`,
  ];
  const waterfall = drawWaterfall(TIMELINE_TOP + TIMELINE_HEIGHT, found.slowest[0]);
  const height = TIMELINE_TOP + TIMELINE_HEIGHT + waterfall.height + MARGIN;
  const style = { 'font-family': 'system-ui, sans-serif', 'font-size': 12, fill: COLORS.faint };
  await write(
    element(
      'svg',
      { xmlns: 'http://www.w3.org/2000/svg', viewBox: `0 0 ${WIDTH} ${height}`, width: WIDTH, height, ...style },
      element('rect', { width: WIDTH, height, rx: 8, fill: '#fff' }),
      text(MARGIN, 44, shorten(names.join(', '), 70), { 'font-size': 20, 'font-weight': 600, fill: COLORS.ink }),
      text(MARGIN, 68, facts.join('  ·  '), { 'font-size': 13 }),
      drawTimeline(TIMELINE_TOP, found.seconds, found.stalls.episodes),
      waterfall.svg,
    ),
  );
});
