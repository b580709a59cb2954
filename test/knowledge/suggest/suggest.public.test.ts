import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openTestWorkspace } from '../../support/workspace.ts';
import { linkText } from './schemas.ts';

test.each(['northwind', 'chinook'])('finds the declared keys and links of %s', async (kb) => {
  const folder = path.resolve('../shared/data', kb);
  const { tables, foreignKeys } = JSON.parse(readFileSync(`${folder}/truth.json`, 'utf8'));
  const typeOf = (table) => path.parse(tables[table].file).name;
  const workspace = await openTestWorkspace();
  onTestFinished(() => workspace.close());
  await workspace.run('kb.create', { name: kb });
  await workspace.run('source.import', { kb, path: `${folder}/tables` });
  const found = await workspace.run('ontology.suggest', { kb });

  const links = foreignKeys
    .filter(({ nonNullRows }) => nonNullRows > 0)
    .map((key) =>
      linkText({
        from: { type: typeOf(key.table), properties: key.columns },
        to: { type: typeOf(key.referencesTable), properties: key.referencesColumns },
      }),
    );
  expect(found.links.map(linkText).sort()).toEqual(links.sort());
  for (const [table, { rows, primaryKey }] of Object.entries(tables)) {
    const { key } = found.types.find(({ name }) => name === typeOf(table));
    expect(key, table).toEqual(rows > 0 ? primaryKey : []);
  }

  const asAgent = await (await workspace.agent(kb)).run('ontology.suggest', { kb });
  expect(asAgent.changes).toEqual(found.changes);
  await workspace.run('ontology.correct', { kb, changes: found.changes });
  expect((await workspace.run('ontology.get', { kb })).links.map(linkText).sort()).toEqual(links);
});
