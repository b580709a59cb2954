import { catalog } from '../../../contract/catalog.ts';
import { SallyportError } from '../../../contract/errors.ts';
import { describeOperation } from '../../operation-description.ts';
import { answer } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { aligned } from '../table.ts';

export function run(options: GlobalOptions, name?: string): void {
  if (name === undefined) {
    const operations = [...catalog].map(([name, { summary }]) => ({ name, summary }));
    operations.sort((first, second) => first.name.localeCompare(second.name, 'en'));
    answer(options, { operations }, () => aligned(operations.map(Object.values<string>)));
    return;
  }
  const operation = catalog.get(name);
  if (!operation) {
    const message = name.startsWith('tool.')
      ? 'An outside tool belongs to a workspace. See sallyport call connector.tools.'
      : `There is no ${name}. See sallyport operations.`;
    throw new SallyportError('invalid_input', message);
  }
  const described = describeOperation(name, operation);
  answer(options, described, () => JSON.stringify(described, null, 2));
}
