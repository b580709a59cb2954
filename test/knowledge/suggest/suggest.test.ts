import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openTestWorkspace } from '../../support/workspace.ts';
import { buildSchema, linkText, SCHEMAS } from './schemas.ts';

let workspace;
let count = 0;
beforeAll(async () => (workspace = await openTestWorkspace()));
afterAll(() => workspace.close());

async function importFiles(files, choices = {}) {
  const kb = `kb${++count}`;
  await workspace.run('kb.create', { name: kb });
  const [first] = Object.entries(files).map(([name, text]) =>
    workspace.file(`${kb}/${name}`, text),
  );
  await workspace.run('source.import', { kb, path: path.dirname(first), ...choices });
  return kb;
}

const keysOf = ({ types }) => Object.fromEntries(types.map(({ name, key }) => [name, key]));
const linksOf = ({ links }) => links.map(linkText).sort();
const lines = (header, rows, line) =>
  [header, ...Array.from({ length: rows }, (_x, at) => line(at + 1))].join('\n');

test.each(Object.keys(SCHEMAS))('finds the keys and links of a schema with %s', async (name) => {
  const { files, keys, links } = buildSchema(SCHEMAS[name]);
  const found = await workspace.run('ontology.suggest', { kb: await importFiles(files) });
  expect.soft(keysOf(found)).toEqual(keys);
  expect(linksOf(found)).toEqual(links.sort());
});

test('its changes apply, also where one end is text, and then nothing is left to suggest', async () => {
  const kb = await importFiles({
    'Bins.csv': 'BinCode,Aisle\n101,a\n102,a\n103,b\n104B,b\n',
    'Stock.csv': 'StockId,BinCode\n1,101\n2,101\n3,103\n4,\n',
  });
  const found = await workspace.run('ontology.suggest', { kb });
  expect(found.links).toMatchObject([{ evidence: '3 of 3 values found, and the names agree.' }]);
  await workspace.run('branch.create', { kb, name: 'linked' });
  await workspace.run('ontology.correct', { kb, branch: 'linked', changes: found.changes });
  const again = await workspace.run('ontology.suggest', { kb, branch: 'linked' });
  expect(again.changes).toEqual([]);
  expect([keysOf(again), linksOf(again)]).toEqual([keysOf(found), linksOf(found)]);
});

test('follows composite keys in each role, and only to the nearest type', async () => {
  const course = (n) => `${['BIO', 'CHM', 'PHY'][n % 3]},${101 + (n % 4)}`;
  const section = (n) =>
    `${course(n)},${2020 + (Math.floor(n / 12) % 2)},${n % 48 < 24 ? 'A' : 'B'}`;
  const kb = await importFiles({
    'course.csv': lines('dept_cd,course_no', 12, course),
    'section.csv': lines('dept_cd,course_no,year,sec', 48, section),
    'enrolment.csv': lines(
      'student_id,dept_cd,course_no,year,sec,mark',
      96,
      (n) => `S${n > 48 ? 1 : 2},${section(n)},${n}`,
    ),
    'prereq.csv': lines(
      'dept_cd,course_no,req_dept_cd,req_course_no',
      20,
      (n) => `${course(n % 10)},${course(n + 1)}`,
    ),
  });
  const found = await workspace.run('ontology.suggest', { kb });
  expect(keysOf(found).enrolment).toEqual(['student_id', 'dept_cd', 'course_no', 'year', 'sec']);
  expect(
    found.links.map(({ from, to }) => `${from.type} ${from.properties} ${to.type}`).sort(),
  ).toEqual([
    'enrolment dept_cd,course_no,year,sec section',
    'prereq dept_cd,course_no course',
    'prereq req_dept_cd,req_course_no course',
    'section dept_cd,course_no course',
  ]);
  await workspace.run('ontology.correct', { kb, changes: found.changes });
});

test('every row counts, not only the sample', async () => {
  const kb = await importFiles({
    'Parts.csv': lines('PartId,Size', 40_000, (row) => `${row},${row % 7}`),
    'Lines.csv': lines('Ticket,LineNo', 40_000, (row) => `T${row >> 1},${row % 2}`),
    'Uses.csv': lines(
      'UseId,PartId',
      40_000,
      (row) => `${Math.min(row, 39_999)},${row % 9000 ? '' : row}`,
    ),
  });
  const found = await workspace.run('ontology.suggest', { kb });
  expect(keysOf(found)).toEqual({ Lines: ['Ticket', 'LineNo'], Parts: ['PartId'], Uses: [] });
  expect(found.links).toMatchObject([{ evidence: expect.stringContaining('4 of 4 values') }]);
});

test('says nothing of what the caller may not compare', async () => {
  const kb = await importFiles(
    {
      'People.csv': lines('Email,Town', 9, (row) => `p${row}@example.com,Leeds`),
      'Visits.csv': lines(
        'VisitId,Email,WardId',
        20,
        (row) => `${row},p${(row % 9) + 1}@example.com,${(row % 3) + 1}`,
      ),
      'Wards.csv': 'WardId\n1\n2\n3\n',
    },
    { files: [{ file: 'Wards.csv', readers: ['clinic'] }] },
  );
  const asPerson = await workspace.run('ontology.suggest', { kb });
  expect(linksOf(asPerson)).toEqual(['Visits.Email > People.Email']);
  const asAgent = await (await workspace.agent(kb)).run('ontology.suggest', { kb });
  expect(keysOf(asAgent)).toEqual({ People: [], Visits: ['VisitId'] });
  expect(asAgent.links).toEqual([]);
});
