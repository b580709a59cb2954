import path from 'node:path';
import type { DiffEntry } from '../contract/action.ts';
import type { Launch } from '../contract/operations/connectors.ts';
import { isWithin } from '../kernel/gate/paths.ts';
import { SYSTEM } from '../kernel/isolation/bubblewrap.ts';

export function added(subject: string, after: string): DiffEntry {
  return { subject, before: null, after };
}

export const timeoutLine = (seconds: number) => added('Must answer in', `${seconds} s`);

/** The commonest reason why a server does not start, though its files are all there. */
function unseenPaths({ command, readable, writable }: Launch): string[] {
  const seen = [...SYSTEM, ...readable, ...writable];
  return command.filter((word) => path.isAbsolute(word) && !seen.some((at) => isWithin(at, word)));
}

export function describeLaunch(launch: Launch) {
  const { command, readable, writable, timeoutSeconds } = launch;
  return {
    diff: [
      added('Command', JSON.stringify(command)),
      ...readable.map((file) => added('May read', file)),
      ...writable.map((file) => added('May read and change', file)),
      timeoutLine(timeoutSeconds),
    ],
    warnings: [
      ...unseenPaths(launch).map(
        (file) => `It will not find ${file}, which lies in no granted folder.`,
      ),
      ...writable.map(
        (file) => `While it runs, this program can change ${file} at any time, with no card.`,
      ),
    ],
  };
}
