import { expect, test } from 'vitest';
import { redact } from '../../gateway/kernel/release/redact-text.ts';

test.each([
  ['Write to ', "ann.o'neil+x@mail.example.co.uk", '.', 'email'],
  ['', 'jürgen@beispiel.de', '', 'email'],
  ['Ring ', '+44 (0)20 7946 0000', ' today', 'phone'],
  ['on ', '+4930123456', ',', 'phone'],
  ['', '(206) 555-0100', '', 'phone'],
  ['or ', '206-555-0100', '.', 'phone'],
  ['', '030-0074321', '', 'phone'],
  ['', '01.47.55.60.10', '', 'phone'],
  ['', '07700900123', '', 'phone'],
  ['Tel. no: ', '43844115', '', 'phone'],
  ['call me on ', '555-0100', '', 'phone'],
  ['Paid by ', '4111 1111 1111 1111', ' 12/29', 'card'],
  ['', '4111-1111-1111-1111', ' 123', 'card'],
  ['2024 ', '5555 5555 5555 4444', '', 'card'],
  ['', '378282246310005', '', 'card'],
  ['卡号', '4111111111111111', '。', 'card'],
  ['Card no. ', '4111 1111 1111 1112', '', 'card'],
  ['Pay ', 'DE89 3704 0044 0532 0130 00', ' by Friday', 'bank'],
  ['', 'gb82west12345698765432', '', 'bank'],
  ['Account number: ', '31926819', '', 'bank'],
  ['sort code ', '60-16-13', '', 'bank'],
  ['', '078-05-1120', '', 'identity'],
  ['NI ', 'QQ 12 34 56 C', '', 'identity'],
  ['Passport no. ', 'C01X00T47', ' expires', 'identity'],
  ['Lives at ', '12 Old Mill Road', ', Leeds', 'address'],
  ['in der ', 'Hauptstraße 5', '', 'address'],
])('redacts %s[%s]%s', (before, value, after, kind) => {
  const text = `${before}[redacted ${kind}]${after}`;
  expect(redact(before + value + after)).toEqual({ text, count: 1 });
});

test.each([
  'Order 10248 shipped on 1996-07-16 for 32.38',
  '03/04/2024 01.02.2024 05-06-2024 2024-01-31 08:30:00 +0100',
  '2024-01-31T08:30:00.123+01:00',
  'Total 1,234,567.89, or 1 234 567,89, up +1234567.50',
  'RO-20221108 POL-2022-555 INV-030-0074321',
  'Order no. 206-555-0100, invoice # 4111111111111111',
  '98052-6399, 05432-043, 02134-1234',
  'ISBN 978-0-306-40615-7 and 4006381333931',
  '6ff4173b-42a5-4784-9b19-f49caff4d93d',
  '192.168.100.200 v10.2.3 10.20.30.40',
  '(1) 31.01.2024',
  '0.4111111111111111',
  'Smith (2019) 123-145',
  'the account was 1250000.00 on 2024-01-31',
  '12 @ 3.50',
  '100 200 300 400',
  '',
])('leaves %j alone', (text) => {
  expect(redact(text)).toEqual({ text, count: 0 });
});

test('counts each find', () => {
  expect(redact('a@example.com, b@example.com or (206) 555-0100').count).toBe(3);
});

// At this length, anything worse than linear would not end within the test's time.
test.each(['1', '1 ', 'a', 'a@', 'a.', '(1', '+1 ', 'AB12 ', '0 ', 'tel '])(
  'gets through a long run of %j',
  (piece) => {
    const text = `${piece.repeat(200_000 / piece.length)}\n; 123456 ; x@example.com`;
    expect(redact(text).text).toMatch(/\[redacted email\]$/);
  },
);
