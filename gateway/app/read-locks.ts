import { lstatSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { parseInput, SallyportError, toErrorBody } from '../contract/errors.ts';
import { GATE_LIMITS } from '../contract/limits.ts';
import { lockName, type Locks } from '../contract/locks.ts';
import { parseStrictJson } from '../formats/strict-json.ts';

/** No variable, flag or setting names another. */
const LOCKS_FILE = '/etc/sallyport/locks.json';
const SELF_APPROVAL_VARIABLE = 'SALLYPORT_ALLOW_SELF_APPROVAL';
const ROOT_UID = 0;
const WRITABLE_BY_OTHERS = 0o022;
const STICKY = 0o1000;

const locksFile = z.strictObject({ lockedOff: z.array(lockName) });

const exists = (file: string) => lstatSync(file, { throwIfNoEntry: false }) !== undefined;

function withParents(file: string): string[] {
  const parent = path.dirname(file);
  return parent === file ? [file] : [file, ...withParents(parent)];
}

/** Whoever may write to a folder on the way could take the file away. */
function checkIsAdmins(file: string, adminUid: number): void {
  for (const each of new Set([...withParents(file), ...withParents(realpathSync(file))])) {
    const stats = lstatSync(each);
    if (stats.uid !== adminUid && stats.uid !== ROOT_UID) throw new Error(`${each} is not root's.`);
    const guardsItsEntries = each !== file && stats.isDirectory() && stats.mode & STICKY;
    if (stats.mode & WRITABLE_BY_OTHERS && !stats.isSymbolicLink() && !guardsItsEntries) {
      throw new Error(`Others than root may write to ${each}.`);
    }
  }
}

function lockedOffIn(file: string, adminUid: number) {
  const folder = path.dirname(file);
  if (!exists(folder)) return [];
  checkIsAdmins(folder, adminUid);
  if (!exists(file)) return [];
  checkIsAdmins(file, adminUid);
  const stats = lstatSync(realpathSync(file));
  if (!stats.isFile() || stats.size > GATE_LIMITS.bodyBytes) {
    throw new Error('It is not a short text file.');
  }
  return parseInput(locksFile, parseStrictJson(readFileSync(file), 'It'), 'It').lockedOff;
}

/** Any doubt about the file stops start-up. Only where there is none are there no locks. */
export function locksIn(file: string, adminUid: number): Locks {
  try {
    return Object.fromEntries(lockedOffIn(file, adminUid).map((name) => [name, file]));
  } catch (cause) {
    const advice = "This machine's administrator must mend it before Sallyport starts.";
    const message = `The lock file ${file} cannot be relied on. ${toErrorBody(cause).message}`;
    throw new SallyportError('denied', `${message.replace(/\.?$/, '.')} ${advice}`, { cause });
  }
}

function locksInEnvironment(env: Record<string, string | undefined>): Locks {
  const value = env[SELF_APPROVAL_VARIABLE] ?? '';
  const word = value.trim().toLowerCase();
  if (word === 'false') return { selfApproval: SELF_APPROVAL_VARIABLE };
  if (word === '' || word === 'true') return {};
  throw new SallyportError(
    'invalid_input',
    `${SELF_APPROVAL_VARIABLE} is "${value}", which is not understood. Use false, true or nothing.`,
  );
}

/** This machine's locks. The environment can add one, and can lift none. */
export function readLocks(env: Record<string, string | undefined>): Locks {
  return { ...locksInEnvironment(env), ...locksIn(LOCKS_FILE, ROOT_UID) };
}
