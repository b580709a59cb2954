// A doomed process for the crash drill, whose gateway says that it has written, and has not.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { workUntilKilled } from '../../gateway/diagnostics/doctor/crash-drill.ts';
import { signInPerson } from '../../gateway/transports/cli/scratch-person.ts';

const input = createInterface(process.stdin).on('close', () => process.exit());
const [line] = await once(input, 'line');

await workUntilKilled(JSON.parse(line), async (...args) => {
  const { person, connection } = await signInPerson(...args);
  const approve = (id) => person.settled(id).then((card) => ({ ...card, status: 'executed' }));
  return { connection, person: { ...person, approve } };
});
