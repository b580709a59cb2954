import { readFileSync } from 'node:fs';
import path from 'node:path';
import { SAMPLE } from '../../gateway/transports/sample-knowledgebase.ts';
import { mainJob } from './support/main-job.ts';

const lines = readFileSync(path.join(SAMPLE.folder, 'Suppliers.csv'), 'utf8').trim().split('\n');

mainJob({
  type: 'Suppliers',
  rows: lines.length - 1,
  value: 'Marrow Marine Diesel',
  approved: { from: 'CompanyName', to: 'Company' },
  rejected: { from: 'ContactName', to: 'Contact' },
});
