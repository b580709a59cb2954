import path from 'node:path';
import { mainJob } from './support/main-job.ts';

mainJob({
  folder: path.resolve('../shared/data/northwind/tables'),
  type: 'Customers',
  rows: 91,
  value: 'Alfreds Futterkiste',
  approved: { from: 'CompanyName', to: 'Company' },
  rejected: { from: 'ContactName', to: 'Contact' },
});
