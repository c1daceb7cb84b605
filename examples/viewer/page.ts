// Takes the user's logs, has a worker read them, and shows what comes back.
import type { Problem, Triage } from 'klog-parser/triage';
import { byId, counted, printable } from './dom.js';
import { chosenFiles, droppedFiles, exampleFiles, type Input } from './files.js';
import { renderLines } from './lines.js';
import { renderProblem, renderReport } from './report.js';
import type { Job, Lines, Reply } from './worker.js';

// A worker that is started from a Blob inherits the page's Content-Security-Policy. One from a plain URL does not.
const WORKER_SOURCE = `import ${JSON.stringify(new URL('worker.js', import.meta.url))};`;
const WORKER_URL = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));

const [status, error, report, chosen] = [byId('status'), byId('error'), byId('report'), byId('chosen')];
const progress = byId('progress') as HTMLProgressElement;
let worker: Worker | undefined;
let latestInput: Input | Promise<Input> | undefined;

byId('example').addEventListener('click', () => open(exampleFiles()));

for (const picker of document.querySelectorAll('input')) {
  picker.addEventListener('change', () => {
    void open(chosenFiles(picker.files ?? []));
    // Otherwise choosing the same file again is no change.
    picker.value = '';
  });
}

addEventListener('paste', ({ clipboardData }) => {
  const text = clipboardData?.getData('text');
  if (clipboardData?.files.length) void open(droppedFiles(clipboardData));
  else if (text) void open(chosenFiles([new File([text], 'pasted text')]));
});

addEventListener('dragover', (event) => {
  event.preventDefault();
  document.body.classList.add('dragging');
});
addEventListener('dragleave', () => document.body.classList.remove('dragging'));
addEventListener('drop', (event) => {
  event.preventDefault();
  document.body.classList.remove('dragging');
  if (event.dataTransfer?.files.length) void open(droppedFiles(event.dataTransfer));
});

async function open(input: Input | Promise<Input>): Promise<void> {
  latestInput = input;
  stopWorker();
  byId('welcome').hidden = true;
  for (const part of [error, report, chosen]) part.replaceChildren();
  status.textContent = 'Looking for files…';
  try {
    const { files, failures } = await input;
    if (input !== latestInput) return;
    // A browser lists a folder in any order.
    files.sort((a, b) => a.name.localeCompare(b.name));
    status.textContent = `Reading ${counted(files.length, 'file')}…`;
    const result = await runInWorker<Triage>({ files });
    status.textContent = summaryOf(result, files);
    report.append(...renderReport(result, failures, (problem) => showLines(files, problem).catch(showError)));
    report.querySelector<HTMLElement>(':scope > fieldset input')?.click();
  } catch (reason) {
    if (input !== latestInput) return;
    status.textContent = '';
    showError(reason);
  }
}

async function showLines(files: File[], problem: Problem): Promise<void> {
  error.replaceChildren();
  chosen.replaceChildren(...renderProblem(problem), 'Looking for its lines…');
  const lines = await runInWorker<Lines>({ files, problem });
  chosen.lastChild?.replaceWith(...renderLines(lines));
}

function showError(reason: unknown): void {
  error.textContent = printable(`The logs could not be read. ${String(reason)}`);
}

function summaryOf({ coverage }: Triage, files: File[]): string {
  return [
    counted(files.length, 'file'),
    counted(coverage.klogRecords, 'klog record'),
    `${counted(coverage.foreignRecords, 'record')} of other loggers`,
    `${counted(coverage.unreadLines, 'line')} in no known format`,
  ].join(' · ');
}

/** A new job ends the one before it, whose promise then never settles. So no late result is ever shown. */
function runInWorker<Result extends Triage | Lines>(job: Job): Promise<Result> {
  stopWorker();
  progress.value = 0;
  progress.hidden = false;
  return new Promise<Result>((resolve, reject) => {
    worker = new Worker(WORKER_URL, { type: 'module' });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ('result' in data) resolve(data.result as Result);
      else progress.value = data.percentRead;
    };
    worker.onerror = ({ message }) => reject(new Error(message || 'The worker did not start. Is the server running?'));
    worker.postMessage(job);
  }).finally(stopWorker);
}

function stopWorker(): void {
  worker?.terminate();
  progress.hidden = true;
}
