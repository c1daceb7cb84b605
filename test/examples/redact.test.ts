import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createRedactor } from '../../examples/redact/redactor.js';
import { klogLog } from '../../src/fast-check/index.js';
import { formatKlog, parseKlog } from '../../src/index.js';
import { HEADER, lines } from '../helpers.js';
import { cri, docker, wrap, WRAPPERS } from '../properties/wrappers.js';
import { runExample } from './run.js';

const FEWER_RUNS = { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 5) };
const CAPTURES = 'test/fixtures/captures';

function redacted(log, names = []) {
  const { redact } = createRedactor(names);
  return parseKlog(log)
    .map((entry) => redact(entry) ?? '<left out>')
    .join('');
}
const redactedBody = (body, names?) => redacted(`${HEADER}${body}\n`, names).slice(HEADER.length, -1);

describe('addresses', () => {
  test.each([
    [
      'dial tcp 10.1.2.3:443: refused by 10.1.2.4, then 10.1.2.3.',
      'dial tcp 240.0.0.1:443: refused by 240.0.0.2, then 240.0.0.1.',
    ],
    [
      '10.0.0.0/8 10.1.2.3-10.1.2.9 10.1.2.3.nip.io 10.1.2.3.443',
      '240.0.0.1/8 240.0.0.2-240.0.0.3 240.0.0.2.nip.io 240.0.0.2.443',
    ],
    [
      'ip-10-1-2-3.ec2.internal is 10.1.2.3, or ::ffff:10.1.2.3',
      'ip-240-0-0-1.ec2.internal is 240.0.0.1, or ::ffff:240.0.0.1',
    ],
    ['[fd00::a]:443 FD00:0:0:0:0:0:0:A fd00::a: no', '[2001:db8::1]:443 2001:db8::1 2001:db8::1: no'],
    [
      'client:::1,id:fe80::1%eth0 fd00::/64 fdab::c',
      'client:2001:db8::1,id:2001:db8::2%eth0 2001:db8::3/64 2001:db8::4',
    ],
    ['fd00::1:54321 1:2:3:4:5:6:7:8:443 64:ff9b::10.1.2.3', '2001:db8::1:54321 2001:db8::2:443 2001:db8::3'],
    [
      '"a\\n10.1.2.3\\tfd00::1\\x0010.1.2.3" k=["\\u003cfd00::1"]',
      '"a\\n240.0.0.2\\t2001:db8::1\\x00240.0.0.2" k=["\\u003c2001:db8::1"]',
    ],
    ['?ip%3Dfd00%3A%3A1%2010.1.2.3 \x1b[31mfd00::1', '?ip%3D2001:db8::1%20240.0.0.2 \x1b[31m2001:db8::1'],
    ['"m" peers={"10.1.2.3":1} 10.1.2.4="up"', '"m" peers={"240.0.0.1":1} 240.0.0.2="up"'],
    [
      'Event 10.1.2.3.1803451234abcdef, 10.1.2.3.1803451234567890',
      'Event 240.0.0.1.1803451234abcdef, 240.0.0.1.1803451234567890',
    ],
  ])('masks those of %j', (body, expected) => expect(redactedBody(body)).toBe(expected));

  test.each([
    'at 10:00:00.123 and 2024-04-12T10:00:00+02:00, (04:55:47.285), 12:34:56:789',
    'v1.28.13 v1.2.3.4 go1.22.5 1.3.6.1.5.5.7.3.1 1.2.3.4.5 10.0.19041.1 300.1.1.1 2024.04.12.01 5.15.0-1051.59',
    '02:42:ac:11:00:02 20:00:00:25:b5:00:00:0f 16:27:ac:a5:76:28:2d:36:63:1b:56:4d:eb:df:a6:48',
    'std::bad_alloc Face::add Abc1::decode [::]:443 ::add-mask:: arn:aws:iam::123456789012:role/a sha256:12ab:34cd',
  ])('leaves %j', (body) => expect(redactedBody(body)).toBe(body));

  test('masks them in envelopes and text entries', () => {
    const log = (a, b) =>
      lines(`Apr 12 10:00:00 ${a} kubelet[8]: ${HEADER}up`, `${b} - - [12/Apr/2024:10:00:00 +0000] "GET /"`);
    expect(redacted(log('10.1.2.3', 'fd00::1'))).toBe(log('240.0.0.1', '2001:db8::2'));
  });
});

describe('chosen fields', () => {
  test.each([
    ['"m" user="a \\"b\\"" n=1 user2="c" token=17', '"m" user="masked-1" n=1 user2="c" token=masked-2'],
    [
      '"m" a=[{"b":{"User":{"x":"}"},"token":null}}] c="user="',
      '"m" a=[{"b":{"User":"masked-1","token":"masked-2"}}] c="user="',
    ],
    ['"m" a={"b":"user=","c":"token={"} user= n=1', '"m" a={"b":"user=","c":"token=masked-1"} user= n=1'],
    ['"m" user=<\n\tann\n\t\n\t > bob\n > n=1', '"m" user=<\n\tmasked-1\n\t\n\t masked-2\n > n=1'],
    ['"m" spec=<\n\tuser: Ann Lee\n\tage: 3\n >', '"m" spec=<\n\tuser: masked-1\n\tage: 3\n >'],
    ['"m" user=&{Name:ann Groups:[a b]} o=&{User:ann N:1}', '"m" user=masked-1 o=&{User:masked-2 N:1}'],
    [
      '"m" err="bad {\\"user\\":[1],\\"token\\":\\"a\\\\\\"b\\"}"',
      '"m" err="bad {\\"user\\":\\"masked-1\\",\\"token\\":\\"masked-2\\"}"',
    ],
    ['FLAG: --token="ann" /a?user=ann&b=1 superuser=x', 'FLAG: --token="masked-1" /a?user=masked-1&b=1 superuser=x'],
    ['got "{\\"user\\":\\"ann\\"}" for User:map[a:b] too', 'got "{\\"user\\":\\"masked-1\\"}" for User:masked-2 too'],
    ['ctl "msg"="m" "user"=["ann"]', 'ctl "msg"="m" "user"="masked-1"'],
    ['v1.T{Token:[]string{"a}"}, N:1}', 'v1.T{Token:masked-1, N:1}'],
    ['v1.T{User:map[string]string{"k":"a"}, Token:"b", n:1}', 'v1.T{User:masked-1, Token:"masked-2", n:1}'],
    ['{Token:Bearer a:b User: N:1} map[token:a b n:1]', '{Token:masked-1 User: N:1} map[token:masked-2 n:1]'],
    [
      '&T{Token:a,b,M:map[string]string{user: c, d,n: 1,},}',
      '&T{Token:masked-1,M:map[string]string{user: masked-2,n: 1,},}',
    ],
    ['{Token:one\n  two N:1}', '{Token:masked-1\n  masked-2 N:1}'],
    ['got token={a} b} and more', 'got token=masked-1'],
    ['got v1.T{Token:[]string{"a", "cut sho', 'got v1.T{Token:masked-1'],
    [`got {'token': 'it's', 'user': None, 'n': 1}`, `got {'token': 'masked-1', 'user': 'masked-2', 'n': 1}`],
    [
      'got \x1b[36mtoken\x1b[0m=a \x1b[1mus\x1b[mer: \x1b[1m"b"',
      'got \x1b[36mtoken\x1b[0m=masked-1 \x1b[1mus\x1b[mer: \x1b[1m"masked-2"',
    ],
    ['Get "/?next=%2F%3Ftoken%3Da%20b&n=1": (user=c)', 'Get "/?next=%2F%3Ftoken%3Dmasked-1&n=1": (user=masked-2)'],
    ['run --token a --user --n 1, token = "b"', 'run --token masked-1 --user --n 1, token = "masked-2"'],
    [
      '"m" y=<\n\tuser:\n\t  a: b\n\ttoken:\n\t- c\n\tn: 1\n >',
      '"m" y=<\n\tuser:\n\t  masked-1\n\ttoken:\n\tmasked-2\n\tn: 1\n >',
    ],
    ['got token:\na\nb: c', 'got token:\nmasked-1\nmasked-2'],
    ['"m" token=<', '"m" token=<'],
    ['"m" token="cut sho', '"m" token="masked-1'],
  ])('masks those of %j', (body, expected) => expect(redactedBody(body, ['user', 'token'])).toBe(expected));

  test('leaves out an entry in which a Go value still shows one', () => {
    expect(redacted(`${HEADER}{"tok\\u0065n":"a"} is {Token:b}\n`, ['token'])).toBe('<left out>');
  });

  test('masks them in a Trace block, in text and in JSON', () => {
    const block = (user, address) =>
      [
        `"Get" user:${user},client:${address},token: (12-Apr-2024 09:59:59.000) (total time: 900ms):`,
        `---"step" user:${user},token: 800ms (09:59:59.800)`,
        '[900ms] [900ms] END',
      ]
        .map((line) => `Trace[1]: ${line}`)
        .join('\n');
    const log = (text) => lines(HEADER + text, JSON.stringify({ ts: 1712916000000, msg: text, v: 0 }));
    expect(redacted(log(block('Ann Lee', '::1')), ['user', 'token'])).toBe(log(block('masked-1', '2001:db8::1')));
  });

  test("masks them in envelopes and in other loggers' lines", () => {
    const log = (pod, host) =>
      lines(
        `[pod/${pod}/app] ${HEADER}"m" pod="${pod}"`,
        `Apr 12 10:00:00 ${host} etcd[1]: {"level":"warn","host":"${host}"}`,
      );
    expect(redacted(log('api-0', 'node-a'), ['pod', 'host'])).toBe(log('masked-1', 'masked-2'));
  });

  test("masks them in a collector's rows, beside the log text too", () => {
    const row = (user, address) =>
      `${JSON.stringify({ stream: 'stderr', log: `${HEADER}"m" user="${user}" o={"user":"${user}"}`, kubernetes: { pod_name: 'a', pod_ip: address, labels: { user } } })}\n`;
    expect(redacted(row('ann', '10.1.2.3'), ['user'])).toBe(row('masked-1', '240.0.0.1'));
  });

  test('masks a block whose lines a supervisor has quoted', () => {
    const log = (value) =>
      wrap(
        lines(`${HEADER}"m" user=<`, `\t${value}`, ' > n=1'),
        (line) => `time="2024-04-12 10:00:00" level=info msg=${JSON.stringify(line)} component=a stream=stderr`,
      );
    expect(redacted(log('ann'), ['user'])).toBe(log('masked-1'));
  });

  test('masks a block in a log that lost its newlines', () => {
    const log = (value) =>
      `I0412 10:00:00.000001 1 a.go:1] "m" user=< ${value} > n=1 I0412 10:00:00.000002 1 a.go:1] up`;
    expect(redacted(log('ann bob'), ['user'])).toBe(log('masked-1'));
  });
});

describe('with no chosen field', () => {
  const SECRET = 's3cr3t';
  const quote = JSON.stringify;
  const PEM = `-----BEGIN RSA PRIVATE KEY-----\nMIIE${SECRET}AAAA\n${SECRET}==\n-----END RSA PRIVATE KEY-----`;
  const PRINTED = [
    `password=${SECRET} apiKey="${SECRET}" DB_PASS=${SECRET} AWS_SECRET_ACCESS_KEY=${SECRET} client_secret=a-${SECRET}`,
    `FLAG: --token="${SECRET}" --certificate-key ${SECRET}`,
    `secret=${SECRET} WEBHOOK_SECRET=a-${SECRET}`,
    `args ["--password","${SECRET}","--v"] []string{"--token", "${SECRET}"} [--token ${SECRET}]`,
    `Authorization: Token ${SECRET}`,
    `curl -H "X-Api-Key: ${SECRET}" -H 'Cookie: a=1; id=${SECRET}'`,
    `map[Authorization:[Basic ${SECRET}] Accept:[a]] http.Header{"X-Auth-Token":[]string{"${SECRET}"}}`,
    `sent Bearer ${SECRET}`,
    `dial postgres://ann:${SECRET}@x@db/a, redis://:${SECRET}@db or ann:${SECRET}@tcp(db)/a`,
    `Get "https://a/?access_token=${SECRET}&X-Amz-Signature=${SECRET}&sig=${SECRET}"`,
    `&Container{Env:[]EnvVar{EnvVar{Name:TOKEN,Value:a ${SECRET},ValueFrom:nil,},},}`,
    `[{Name:DB_PASSWORD Value:${SECRET} ValueFrom:nil}] [{TOKEN ${SECRET} nil}] map[name:TOKEN value:${SECRET}]`,
    `v1.EnvVar{Name:"TOKEN", Value:"a, ${SECRET}", ValueFrom:(*v1.EnvVarSource)(nil)}`,
    quote({ env: [{ name: 'API_KEY', value: `a "${SECRET}` }], args: ['--token', SECRET] }),
    quote({ env: [{ name: 'API_KEY', value: SECRET }] }, null, 2),
    `env:\n- name: TOKEN\n  value: ${SECRET}\n- name: MODE`,
    `users:\n- user:\n    client-key-data: ${SECRET}\n    token: ${SECRET}`,
    quote({ auths: { a: { auth: `${SECRET}AA==` } } }),
    `&Volume{Secret:&Source{Name:a,Password:${SECRET},},}`,
    `failed to get token: bad password=${SECRET}`,
    `got eyJhbGciOiJSUzI1NiJ9.eyJ${SECRET}.${SECRET}, ghp_${SECRET.repeat(6)} and abcdef.${SECRET}0123456789`,
    `read:\n${PEM}`,
    `privateKey=${PEM.slice(0, 60)}`,
    `tls.key ${btoa(PEM).slice(0, 48)}${SECRET}`,
  ];
  const [header] = parseKlog(HEADER);
  const WRITERS = {
    'a message': (text) => lines(`${HEADER}saw ${text}`),
    'a quotation': (text) => lines(`${HEADER}saw ${quote(text)}`),
    'a field': (text) => formatKlog({ ...header, message: 'm', fields: { err: text, o: [quote(text)] } }),
    'the JSON format': (text) => lines(quote({ ts: 1712916000000, msg: text, v: 0 })),
    "another program's lines": (text) => lines('panic: no', text),
  };

  describe.each(Object.entries(WRITERS))('a secret in %s is masked', (_, write) => {
    test.each(PRINTED)('%j', (text) => {
      for (const wrapper of [(line) => line, (line) => cri(line), (line) => docker(line)]) {
        expect(redacted(wrap(write(text), wrapper))).not.toMatch(/s3cr3t|<left out>/);
      }
    });
  });

  test.each([
    ['"m" name="API_KEY" value="a" n=1', '"m" name="API_KEY" value="masked-1" n=1'],
    [
      '{Name:TOKEN,Value:a,ValueFrom:nil,},{Name:MODE,Value:b,}',
      '{Name:TOKEN,Value:masked-1,ValueFrom:nil,},{Name:MODE,Value:b,}',
    ],
    [
      '"m" env=[{"name":"TOKEN","value":"a"},{"name":"N","value":"b"}]',
      '"m" env=[{"name":"TOKEN","value":"masked-1"},{"name":"N","value":"b"}]',
    ],
    ['clone https://x-access-token:a@git/b failed', 'clone https://x-access-token:masked-1@git/b failed'],
  ])('only the secret of %j is masked', (body, expected) => expect(redactedBody(body)).toBe(expected));

  test.each([
    '"Mounted" pod="shop/token-reaper-0" secret="shop/db" secretName="db" imagePullSecret="my-registry"',
    '"m" secret={"name":"db","namespace":"shop"} automountServiceAccountToken=true token=null',
    'FLAG: --token-auth-file="/etc/t.csv" --use-service-account-credentials="true" --token=""',
    '"m" err="failed to fetch token: open /var/run/token: no such file or directory"',
    '"m" err="[invalid bearer token, secret \\"db\\" not found]"',
    '&Volume{Secret:&SecretVolumeSource{SecretName:db,},ServiceAccountToken:nil,Key:password,}',
    'v1.Pod{Secret:(*v1.SecretVolumeSource)(nil), AutomountServiceAccountToken:(*bool)(nil)}',
    'EnvVar{Name:TOKEN,Value:,ValueFrom:nil,} https://db:443/a@b Basic authentication',
  ])('%j stays', (body) => expect(redactedBody(body)).toBe(body));
});

describe('a planted secret is nowhere in the output', () => {
  const SECRET = 's3cr3t';
  const quote = JSON.stringify;
  const around = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 2 }).map((chosen) => chosen.join(''));
  const secretIn = (...pieces) => fc.tuple(around(...pieces), around(...pieces)).map((sides) => sides.join(SECRET));
  const anyString = secretIn(...'"\'\\{}[]() ,:=&\n\té', ' B:', 'a');
  // Without quotes, a string that closes its struct or starts a field is two things to any reader.
  const bareString = secretIn(
    'Bearer ',
    'a,b',
    'a, b',
    ' "x} y" ',
    '[x] ',
    '(x)',
    ' error: ',
    "it's ",
    '\n  x',
    '\\',
    '=',
  );
  const word = secretIn('a', ',', '/', '%20', '\\n', '(x)', '$', ':');

  /** The types that may hold a string, as each verb prints them. */
  const holders = (string, ...wrappers) =>
    fc
      .tuple(string, fc.array(fc.constantFrom(...wrappers), { maxLength: 2 }))
      .map(([text, chosen]) => chosen.reduce((inner, hold) => hold(inner), text));
  const plain = holders(
    bareString,
    (v) => `[${v} x]`,
    (v) => `map[k:${v}]`,
    (v) => `{${v} 2}`,
    (v) => `&{A:1 B:${v}}`,
  );
  const goSyntax = holders(
    anyString.map((text) => quote(text)),
    (v) => `[]interface {}{"x", ${v}}`,
    (v) => `map[string]interface {}{"k":${v}}`,
    (v) => `&v1.Ref{A:(*int)(nil), B:${v}}`,
    (v) => `struct { A int; B any }{A:1, B:${v}}`,
    (v) => `sets.Set[string]{${v}:sets.Empty{}}`,
  );
  const protobuf = holders(
    bareString,
    (v) => `&Ref{A:*1,B:${v},}`,
    (v) => `map[string]string{k: ${v},}`,
    (v) => `[]T{${v},}`,
  );
  const json = holders(
    anyString,
    (v) => [1, v],
    (v) => ({ a: '}', b: v }),
  );
  const named = (value, ...forms) => fc.tuple(value, fc.constantFrom(...forms)).map(([v, print]) => print(v));
  const printed = fc.oneof(
    named(
      plain,
      (v) => `{A:x Token:${v} N:1}`,
      (v) => `&{token:${v}}`,
      (v) => `map[a:1 token:${v} z:2]`,
    ),
    named(
      goSyntax,
      (v) => `v1.T{A:"}", Token:${v}, N:1}`,
      (v) => `map[string]any{"token":${v}}`,
      (v) => `token=${v}`,
      (v) => `token: ${v}`,
    ),
    named(
      protobuf,
      (v) => `&T{A:x,Token:${v},N:1,}`,
      (v) => `map[string]string{a: x,token: ${v},}`,
    ),
    named(
      json,
      (v) => quote({ a: '"', token: v }),
      (v) => quote({ token: v }, null, 2),
    ),
    named(
      word,
      (v) => `/a?token=${v}&n=1`,
      (v) => encodeURIComponent(`?token=${v}`),
      (v) => `{'token': '${v}'}`,
      (v) => `\x1b[1mtoken\x1b[0m=${v}`,
    ),
  );
  const cutShort = (text) => text.slice(0, text.indexOf(SECRET) + SECRET.length);
  const message = named(
    printed,
    (text) => `saw ${text} today`,
    (text) => `bad ${quote(text)}`,
    (text) => `saw ${cutShort(text)}`,
  );
  const body = fc.oneof(
    message.map((text) => ({ message: text })),
    message.map((text) => ({ message: 'm', fields: { err: text, o: { list: [text] } } })),
    json.map((token) => ({ message: 'm', fields: { token, o: { token } } })),
  );
  const [header] = parseKlog(HEADER);
  const asText = ({ message, fields }) =>
    fields ? formatKlog({ ...header, format: 'structured', message, fields }) : lines(HEADER + message);
  const asJson = ({ message, fields }) => lines(quote({ ts: 1712916000000, msg: message, v: 0, ...fields }));

  function expectGone(log, names, secret) {
    const masked = redacted(log, names);
    expect(masked).not.toContain(secret);
    expect(masked).not.toContain('<left out>');
    expect(
      parseKlog(masked)
        .map(({ message, fields }) => quote([message, fields]))
        .join(),
    ).not.toContain(secret);
  }

  test("in any of Go's verbs, quoted or cut short, in any envelope", () => {
    const wrapper = fc.oneof(
      fc.constant((line) => line),
      fc.constantFrom(...Object.values(WRAPPERS)),
    );
    fc.assert(
      fc.property(body, fc.constantFrom(asText, asJson), wrapper, (body, write, wrapper) => {
        expectGone(wrap(write(body), wrapper), ['token'], SECRET);
      }),
      { numRuns: fc.readConfigureGlobal().numRuns * 4 },
    );
  });

  test('in any form of the generators', () => {
    const logs = fc.oneof(klogLog({ maxRecords: 6, noisy: true }), klogLog({ maxRecords: 6, writers: 3 }));
    fc.assert(
      fc.property(logs, ({ text }) => {
        const planted = text.replace(/(\berr(?:=|\\*":)\\*"|\berr=<\n.*?\t)/g, `$1${SECRET}`);
        // An address that is run together with a word may get its entry left out.
        const log = planted.replaceAll('10.0.0.1', 'host');
        fc.pre(!JSON.stringify(parseKlog(log)).includes('10.0.0.1'));
        expectGone(log, ['err'], SECRET);
      }),
    );
  });
});

/** What a reader gets from each entry, with `secret` addresses and the values of `names` blanked out. */
function outline(log, secret, names) {
  const blank = (value) => {
    if (typeof value === 'string') return value.replace(secret, '<address>');
    if (typeof value !== 'object' || value === null) return value;
    return Object.entries(value).map(([key, member]) => [key, names.includes(key) ? '<value>' : blank(member)]);
  };
  return parseKlog(log).map(
    ({ format, severity, verbosity, timestamp, pid, source, message, fields, trace, envelope, diagnostics }) =>
      // A Trace's message repeats its fields.
      blank({
        format,
        severity,
        verbosity,
        timestamp,
        pid,
        source,
        message: trace ? '' : message,
        fields,
        trace,
        envelope,
        diagnostics,
      }),
  );
}
const STAND_IN = /240\.0\.\d+\.\d+|2001:db8::[\da-f]+/g;

describe('a masked log parses to the same entries, apart from the masks', () => {
  const NAMES = ['err', 'audit-ID', 'items[0]', 'user-agent'];
  // The generators run words together, so each address gets spaces around it.
  const logs = (form) =>
    fc
      .tuple(
        klogLog({ form, maxRecords: 6 }),
        fc.oneof(
          fc.ipV4(),
          fc.ipV6().filter((address) => /^\d{3}/.test(address)),
        ),
      )
      .map(([{ text }, address]) => ({
        address,
        text: text
          .replaceAll('10.0.0.1:443', `at ${address} :443`)
          .replaceAll('client:::1', `client:${address}`)
          .replaceAll(':::1', ':none'),
      }));

  function expectMasked(text, address) {
    const masked = redacted(text, NAMES);
    expect(outline(masked, STAND_IN, NAMES)).toEqual(
      outline(text, new RegExp(`(?<=^|at )${address.replaceAll('.', '\\.')}(?=$| :)`, 'g'), NAMES),
    );
    const chosen = [];
    JSON.stringify(parseKlog(masked), (key, value) => (NAMES.includes(key) && chosen.push(value), value));
    for (const value of chosen) expect(value).toMatch(/^(?:masked-\d+|\s)*$/);
  }

  test('in any form', () =>
    fc.assert(
      fc.property(logs(undefined), ({ text, address }) => expectMasked(text, address)),
      FEWER_RUNS,
    ));

  test.each([
    ['CRI', (part, isLast) => cri(part, isLast ? 'F' : 'P')],
    ['Docker', (part, isLast) => docker(part, isLast ? '\n' : '')],
  ])('when %s cut its lines anywhere', (_, writePart) => {
    const anyLog = fc.oneof(logs('plain'), logs('json'));
    fc.assert(
      fc.property(anyLog, fc.integer({ min: 7, max: 60 }), ({ text, address }, size) => {
        const inParts = (line) =>
          (line.match(new RegExp(`[^]{1,${size}}`, 'gu')) ?? [''])
            .map((part, at, parts) => writePart(part, at === parts.length - 1))
            .join('\n');
        expectMasked(wrap(text, inParts), address);
      }),
      FEWER_RUNS,
    );
  });

  test.each(readdirSync(CAPTURES).filter((name) => name.endsWith('.log')))('in %s', (name) => {
    const log = readFileSync(`${CAPTURES}/${name}`, 'utf8');
    const masked = redacted(log, ['audit-id', 'plName']);
    const address = /\d+\.\d+\.\d+\.\d+|(?<=\[)::1/g;
    expect(masked.replace(STAND_IN, '')).not.toMatch(address);
    expect(outline(masked, STAND_IN, ['audit-id', 'plName'])).toEqual(outline(log, address, ['audit-id', 'plName']));
  });
});

describe('the script', () => {
  const summary = (masked) => `Masked: ${masked}. Read the result before you share it.\n`;

  test('masks secrets with no flag, and names them without their values', async () => {
    const log = (a, b) => lines(`${HEADER}"Login" password="${a}" url="https://ann:${b}@db/"`);
    expect(await runExample('redact', [], log('s3cr3t', 'hunter2'))).toEqual({
      stdout: log('masked-2', 'masked-1'),
      stderr: summary('password in a URL (1), password (1)'),
      status: 0,
    });
  });

  test('keeps its masks from one input to the next, and their lines apart', async () => {
    const { stdout, stderr, status } = await runExample(
      'redact',
      ['--field', 'verb', '-', `${CAPTURES}/kube-apiserver-1.34-v2.log`],
      `${HEADER}127.0.0.1`,
    );
    expect(stderr).toMatch(/^Masked: IP address \(\d+\), .*verb \(\d+\).*\n$/);
    expect(status).toBe(0);
    expect(stdout.startsWith(`${HEADER}240.0.0.1\n`)).toBe(true);
    expect(stdout).toMatch(/client:240\.0\.0\.1,.*,verb:masked-\d+ \(25-Dec/);
    expect(parseKlog(stdout).filter(({ trace }) => trace)).toHaveLength(29);
  });

  test('puts interleaved writers back together, though the last line has no end', async () => {
    const [a, b] = ['[pod/a/app] ', '[pod/b/app] '];
    expect((await runExample('redact', [], `${a}${HEADER}one:\n${b}${HEADER}two\n${a}more`)).stdout).toBe(
      lines(`${a}${HEADER}one:`, `${a}more`, `${b}${HEADER}two`),
    );
  });

  test("gives the masked log text of a log store's document", async () => {
    const document = JSON.stringify(
      { events: [{ timestamp: 1712916000000, message: `${HEADER}"m" user="ann" ip="10.1.2.3"` }] },
      null,
      2,
    );
    expect(await runExample('redact', ['--field', 'user'], document)).toEqual({
      stdout: `${HEADER}"m" user="masked-1" ip="240.0.0.1"\n`,
      stderr: summary('user (1), IP address (1)'),
      status: 0,
    });
  });

  test('leaves out an entry that it cannot mask, and says so', async () => {
    expect(await runExample('redact', [], lines(`${HEADER}"10\\u002e1.2.3"`, `${HEADER}fine`))).toMatchObject({
      stdout: `${HEADER}fine\n`,
      stderr: `Warning: -:1 is left out, because it could not be masked in place.\n${summary('nothing')}`,
      status: 1,
    });
  });

  test.each([
    ['tokn', 0, 'Warning: --field tokn matched nothing.\n'],
    ['token,user', 1, 'Warning: --field token,user matched nothing. Give each name its own --field.\n'],
  ])('warns that --field %s matched nothing', async (name, status, stderr) => {
    const log = `${HEADER}"m" token="a" user="b"\n`;
    expect(await runExample('redact', ['--field', 'USER', '--field', name], log)).toMatchObject({
      status,
      stderr: summary('token (1), user (1)') + stderr,
    });
  });

  test('refuses a log whose encoding hides its addresses', async () => {
    const { stdout, stderr, status } = await runExample('redact', [], Buffer.from(`${HEADER}10.1.2.3\n`, 'utf16le'));
    expect([stdout, status]).toEqual(['', 1]);
    expect(stderr).toContain('cannot be masked');
  });
});
