// The gateway starts this to `examine` the machine. The drill starts it again, to `crash`.
import '../../guard/network-guard.ts';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Examination } from '../../app/doctor/examiner.ts';
import { workUntilKilled } from '../../diagnostics/doctor/crash-drill.ts';
import { examine } from '../../diagnostics/doctor/examine.ts';
import { signInPerson } from './scratch-person.ts';

const leave = () => process.exit();

async function main([, , task, examination = '']: string[]): Promise<void> {
  if (task === 'crash') {
    const [line] = (await once(createInterface(process.stdin).on('close', leave), 'line')) as [
      string,
    ];
    return workUntilKilled(JSON.parse(line) as Parameters<typeof workUntilKilled>[0], signInPerson);
  }
  process.on('disconnect', leave);
  const findings = await examine(
    JSON.parse(examination) as Examination,
    process.stdin,
    signInPerson,
  );
  process.send?.(findings, leave);
}

// No top-level await: a chunk that is loaded late may import from this one.
void main(process.argv);
