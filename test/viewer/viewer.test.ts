// Uses examples/viewer as a person would. Needs Chromium on the PATH: `npm run test:viewer`.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';

const OUTAGES = resolve('test/fixtures/outages');
const ETCD_DOWN = 'Cannot reach 127.0.0.1:2379 (etcd): connection refused';
const folder = mkdtempSync(join(tmpdir(), 'klog-viewer-'));
let server, origin, browser, page, requests, errors;

beforeAll(async () => {
  const stdio = ['ignore', 'pipe', 'inherit'];
  server = spawn(process.execPath, ['--import', 'tsx', 'examples/viewer/serve.ts'], { stdio });
  const [printed] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
  origin = new URL(/http:\S+/.exec(printed)[0]).origin;
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}, 120_000);

afterAll(async () => {
  server?.kill();
  await browser?.close();
  rmSync(folder, { recursive: true });
}, 120_000);

beforeEach(async () => {
  [page, requests, errors] = [await browser.newPage(), [], []];
  page.setDefaultTimeout(100_000);
  page.context().on('request', (request) => requests.push(request.url()));
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(origin);
}, 120_000);

afterEach(async () => {
  await page.close();
  expect([...new Set(requests.map((url) => new URL(url).origin))]).toEqual([origin]);
  expect(errors).toEqual([]);
}, 120_000);

function saved(name, contents) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  return path;
}

async function textsOf(selector) {
  await page.locator(selector).first().waitFor();
  return page.locator(selector).allTextContents();
}

const loadExample = () => page.getByRole('button', { name: 'example' }).click();

function paste(text) {
  return page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, text);
}

async function drop(...files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
  }
}

/** Where each bar starts and ends, in percent of its track. */
function barsOf(selector) {
  return page.locator(`${selector} .bar`).evaluateAll((bars) =>
    bars.map((bar) => {
      const [{ left, right }, track] = [bar, bar.parentElement].map((one) => one.getBoundingClientRect());
      return [left, right].map((x) => Math.round((100 * (x - track.left)) / track.width));
    }),
  );
}

const refused = (clock) =>
  `E0412 ${clock}.000001       1 db.go:9] "Query failed" err="dial tcp 10.0.0.1:5432: connect: connection refused"\n`;

test('the example shows its cause, the effect under it on the same axis, and a bounded list of lines', async () => {
  await loadExample();
  const [cause, effect] = await textsOf('[aria-label=Problems] b');
  expect([cause, effect]).toEqual([ETCD_DOWN, expect.stringMatching(/Led to .* died: leaderelection lost/)]);
  expect(await textsOf('#status')).toEqual([expect.stringContaining('993 klog records · 66 records of other')]);
  expect(await textsOf('[aria-label=Problems] .axis span')).toEqual(['12-25 15:50:33', '12-25 15:52:39']);
  expect((await barsOf('[aria-label=Problems]')).slice(0, 2)).toEqual([
    [0, 83],
    [9, 12],
  ]);
  expect(await textsOf('#chosen .head')).toEqual(['The first 300 lines. There are more.']);
  expect(await textsOf('.entry')).toHaveLength(300);
  expect(await textsOf('.entry:first-of-type .token-file')).toEqual(['logging.go']);
  expect(await textsOf('.advice')).toEqual([expect.stringContaining('etcd')]);
});

test('the keyboard alone loads the example, chooses a problem and opens a line', async () => {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('Tab', 'Tab', 'Tab', 'Enter');
  await textsOf('.entry');
  await press('Tab', 'ArrowDown');
  expect(await textsOf('#chosen h2')).toEqual([expect.stringContaining('leaderelection lost')]);
  await textsOf('.entry');
  await press('Tab', 'Tab', 'Enter');
  expect(await textsOf('.entry[open] dt')).toContain('source');
});

test('markup and control characters stay text, in names, titles, lines and fields', async () => {
  const markup = `<script>window.ran=1</script><img src=${origin}/image onerror=window.ran=1>`;
  const log = `E0412 10:00:00.000001       1 a.go:1] "Sync failed" err="${markup}" user="a\u202eb\x1b[2Jc"\n`;
  await page.setInputFiles('#files', saved('<img src=x onerror=window.ran=1>\u202e.log', log));
  await page.locator('.entry summary').click();
  expect(await textsOf('dd')).toEqual(['error', 'a.go:1', 'Sync failed', markup, 'a\\u202eb\\u001b[2Jc']);
  expect(await textsOf('.entry small')).toEqual(['<img src=x onerror=window.ran=1>\\u202e.log:1']);
  expect(await textsOf('#chosen h2')).toEqual([expect.stringContaining('<script>')]);
  expect(await page.locator('main').textContent()).not.toMatch(/\p{Cc}(?<!\n)|\p{Bidi_Control}/u);
  expect(await page.locator('body script, body img').count()).toBe(0);
  expect(await page.evaluate(() => 'ran' in window)).toBe(false);
});

test('the policy keeps the page and its worker from another origin', async () => {
  let served = 0;
  const other = createServer((_, response) => response.end(String(++served)));
  await once(other.listen(0, '127.0.0.1'), 'listening');
  const ask = (url) => fetch(url, { mode: 'no-cors' }).then(() => 'answered', String);
  try {
    // The page would end its worker before the test could use it.
    await page.evaluate(() => void (Worker.prototype.terminate = () => {}));
    const [worker] = await Promise.all([page.waitForEvent('worker'), paste(refused('10:00:00'))]);
    await textsOf('.entry');
    for (const scope of [page, worker]) {
      expect(await scope.evaluate(ask, `http://127.0.0.1:${other.address().port}/`)).toMatch(/Failed to fetch/);
      expect(await scope.evaluate(ask, `${origin}/style.css`)).toBe('answered');
    }
    expect(served).toBe(0);
    expect(errors).toContainEqual(expect.stringContaining('Content Security Policy'));
    errors.length = 0;
  } finally {
    other.close();
  }
});

test('a chosen folder is read, and a Trace opens to its waterfall', async () => {
  const trace = [
    'I0412 10:00:04.000100       1 trace.go:236] Trace[7]: "Update" url:/api/v1/nodes/a,user-agent:kubelet,verb:PUT (12-Apr-2024 10:00:00.000) (total time: 4000ms):',
    'Trace[7]: ["GuaranteedUpdate etcd3" key:/minions/a 3000ms (10:00:01.000)',
    'Trace[7]:  ---"Txn call completed" 3000ms (10:00:04.000)]',
    'Trace[7]: [4s] [4s] END\n',
  ];
  await page.setInputFiles('#folder', dirname(saved('slow/kube-apiserver.log', trace.join('\n'))));
  await page.locator('.entry summary').click();
  expect(await textsOf('.step')).toEqual([
    'Update4,000 ms',
    'GuaranteedUpdate etcd3≤ 3,000 ms',
    'Txn call completed3,000 ms',
  ]);
  expect((await barsOf('.waterfall')).join(' ')).toBe('0,100 25,100 25,100');
  expect(await textsOf('dd')).toContain('/api/v1/nodes/a');
});

test('a dropped folder is read whole, and files with mtimes of different years share the axis', async () => {
  for (let pod = 0; pod < 120; pod++) saved(`pods/${pod}.log`, 'I0412 10:00:00.000001       1 a.go:1] up\n');
  utimesSync(saved('pods/db/0.log', refused('10:00:30')), new Date('2021-05-01'), new Date('2021-05-01'));
  await drop(join(folder, 'pods'), saved('last.log', 'I0412 10:02:00.000001       1 a.go:1] up\n'));
  expect(await textsOf('.entry small')).toEqual(['pods/db/0.log:1']);
  expect(await textsOf('#status')).toEqual([expect.stringMatching(/^122 files · 122 klog records/)]);
  expect((await barsOf('#report'))[0][0]).toBe(25);
});

test.each([
  [refused('10:00:00'), 'The logs establish no problem', 'does not mean healthy', 1],
  ['I0412 10:00:00.000001       1 a.go:1] up\n', 'No sign of a fault in what could be read', 'not mean healthy', 0],
  ['a shopping list\n', 'No log records were found', 'says nothing', 0],
])('pasted text with no problem never sounds all clear: %s', async (text, headline, caveat, suspects) => {
  await paste(text);
  expect(await textsOf('#report > :is(h2, p)')).toEqual([headline, expect.stringContaining(caveat)]);
  expect(await page.locator('[aria-label=Suspects] label').count()).toBe(suspects);
});

test('a panic opens to its stack', async () => {
  await paste('panic: boom\n\ngoroutine 1 [running]:\nmain.run()\n\t/src/main.go:9 +0x1d\n');
  await page.locator('.entry summary').click();
  expect(await textsOf('.entry pre')).toEqual([expect.stringContaining('main.run()\n\t/src/main.go:9')]);
});

test('of very long lines, fewer are shown, and each is cut with a note', async () => {
  await paste(`${refused('10:00:00').trim()} body="${'x'.repeat(200_000)}"\n`.repeat(5));
  expect(await textsOf('#chosen .head')).toEqual(['The first 3 lines. There are more.']);
  await page.locator('.entry summary').first().click();
  expect((await textsOf('dd')).at(-1)).toBe(`${'x'.repeat(20_000)}… (180,000 more characters)`);
});

test('a file that cannot be read is named, and the others are still read', async () => {
  const cut = saved('cut.log.gz', readFileSync(`${OUTAGES}/etcd-down/kube-scheduler.log.gz`).subarray(0, 30));
  await drop(
    cut,
    saved('rows.csv', `time,message\n1712916000,"${refused('10:00:00').trim().replaceAll('"', '""')}"\n`),
  );
  expect(await textsOf('#report .notice p')).toEqual([expect.stringMatching(/^cut.log.gz: .*could not be read/)]);
  expect(await textsOf('.entry small')).toEqual(['rows.csv']);
});

test('a file that is gone by the second pass is reported', async () => {
  const path = saved(
    'gone.log',
    `${refused('10:00:00')}E0412 10:00:01.000001       1 b.go:1] "Sync failed" err="no"\n`,
  );
  await page.setInputFiles('#files', path);
  await textsOf('.entry');
  rmSync(path);
  await page.locator('.problem').nth(1).click();
  expect(await textsOf('#chosen .notice')).toEqual([expect.stringMatching(/^gone.log: .*could not be read/)]);
});

test('a large file shows progress, and gives way to the next input', async () => {
  await page.setInputFiles('#files', saved('large.log', refused('10:00:00').repeat(500_000)));
  await page.waitForFunction(() => {
    const { hidden, value } = document.querySelector('progress');
    return !hidden && value > 0 && value < 100;
  });
  await loadExample();
  await textsOf('.entry');
  expect(await textsOf('#chosen h2')).toEqual([ETCD_DOWN]);
  expect(await page.locator('progress').isHidden()).toBe(true);
});

test('a narrow, dark window needs no scrolling sideways', async () => {
  await page.setViewportSize({ width: 360, height: 700 });
  await page.emulateMedia({ colorScheme: 'dark' });
  await loadExample();
  await page.locator('.entry summary').first().click();
  const look = () => [document.documentElement.scrollWidth, getComputedStyle(document.body).backgroundColor];
  expect(await page.evaluate(look)).toEqual([360, 'rgb(16, 19, 24)']);
});
