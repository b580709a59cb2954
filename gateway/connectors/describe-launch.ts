import type { DiffEntry } from '../contract/action.ts';
import type { Launch } from '../contract/operations/connectors.ts';

export function added(subject: string, after: string): DiffEntry {
  return { subject, before: null, after };
}

export function describeLaunch({ command, readable, writable }: Launch) {
  return {
    diff: [
      added('Command', JSON.stringify(command)),
      ...readable.map((file) => added('May read', file)),
      ...writable.map((file) => added('May read and change', file)),
    ],
    warnings: writable.map(
      (file) => `While it runs, this program can change ${file} at any time, with no card.`,
    ),
  };
}
