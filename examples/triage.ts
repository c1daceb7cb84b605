import { listFiles } from './lib/input.js';
import { main, noRecordsError, printLines, warn } from './lib/terminal.js';
import { findingsIn } from './triage/findings.js';
import { toJson, toText } from './triage/report.js';
import { survey } from './triage/survey.js';
import { toWindow } from './triage/window.js';

const USAGE = `What went wrong in a cluster, worst first. Takes log files, exports and directories, such as a must-gather,
kind export logs, kubectl cluster-info dump or /var/log/pods.
  tsx examples/triage.ts [--since TIME] [--until TIME] [--top N] [--json] PATH...`;

/** Findings of each kind, so that the report fits two screens. */
const SHOWN_OF_ONE_LOG = 5;
const SHOWN_OF_MANY_LOGS = 3;

const FLAGS = {
  since: { type: 'string' },
  until: { type: 'string' },
  top: { type: 'string' },
  json: { type: 'boolean' },
} as const;

main(USAGE, FLAGS, async (positionals, values) => {
  if (values.top !== undefined && !/^[1-9]\d*$/.test(values.top))
    throw new Error('--top takes how many findings of each kind to show, such as 20.');

  const window = toWindow(values);
  const seen = await survey(await listFiles(positionals), window);
  for (const { file, problem } of seen.warnings) warn(`${file}: ${problem}`);
  if (seen.logs.length === 0) {
    const where = seen.recordsOutsideWindow > 0 ? ` in that time, and ${seen.recordsOutsideWindow} outside it` : '';
    throw noRecordsError(where);
  }
  const findings = findingsIn(seen.logs);
  const shown = Number(values.top ?? (seen.logs.length > 1 ? SHOWN_OF_MANY_LOGS : SHOWN_OF_ONE_LOG));
  await printLines(values.json ? toJson(seen, findings) : toText(seen, findings, shown));
});
