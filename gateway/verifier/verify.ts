import { SallyportError, toErrorBody } from '../contract/errors.ts';
import { isJsonObject } from '../contract/json.ts';
import { BUNDLE_FORMAT, REGISTER_FORMAT } from '../formats/evidence-files.ts';
import { parseStrictJson } from '../formats/strict-json.ts';
import { fail, failureIn, type Check } from './checks.ts';
import { notEvidence, readWhole, withOpening, type Chunks } from './evidence-text.ts';
import { readAcceptance } from './read-acceptance.ts';
import { readLog } from './read-log.ts';
import { readRegister } from './read-register.ts';
import type { Contents, Report } from './report.ts';
import { scanLines, type LogScan } from './scan-lines.ts';
import { checkHmac, checkKey, keysTrustedFor, type Trust } from './trust.ts';
import { checkWitnessed } from './witness.ts';

type Findings = Contents & Pick<Report, 'unwitnessed'>;

interface VerifyOptions {
  integrityOnly?: boolean;
  /** Another way to go through the same file, if it is a log or a bundle. */
  scan?: LogScan;
}

/** How each line of a log begins. Any will do, so that a log that lost its header is still a log. */
const LOG_LINE =
  /^\{[ \t]*"(checkpoint"|event"|leaf"|seal"|from"|to"|period"|format": ?"sallyport\.(log|bundle))/;
const LOG_HEADER = /"format": ?"sallyport\.(log|bundle)/;
const ACCEPTANCE = /^\{\s*"acceptance"\s*:/;

/**
 * Checks a register, a log export, a bundle or the doctor's report, and stops at the first fault in its contents. It
 * throws only for a file that is none of these, or that cannot be read.
 */
export function verifyEvidence(file: Chunks, trust: Trust, options: VerifyOptions = {}) {
  return withOpening(file, async (opening, chunks): Promise<Report> => {
    const kind = kindOf(opening);
    const checks: Check[] = [];
    try {
      const findings =
        kind === 'report'
          ? readAcceptance(await readWhole(chunks), trust, checks)
          : kind === 'register'
            ? await verifyRegister(chunks, trust, checks)
            : await verifyLog(chunks, trust, checks, options);
      const fingerprint = findings.keys.at(-1)?.fingerprint;
      return { verified: checks.every(({ ok }) => ok), kind, checks, fingerprint, ...findings };
    } catch (error) {
      return { verified: false, kind, checks: [...checks, failureIn(error)] };
    }
  });
}

async function verifyRegister(chunks: Chunks, trust: Trust, checks: Check[]): Promise<Findings> {
  const { contents, hmac } = readRegister(parseRegister(await readWhole(chunks)), checks);
  const hasKeys = keysTrustedFor(contents.workspace, trust).length > 0;
  if (hasKeys || !trust.hmacKey) checks.push(checkKey(contents, trust));
  if (trust.hmacKey) checks.push(checkHmac(hmac, trust.hmacKey));
  return contents;
}

async function verifyLog(
  chunks: Chunks,
  trust: Trust,
  checks: Check[],
  { integrityOnly = false, scan = (plan, take) => scanLines(chunks, plan, take) }: VerifyOptions,
): Promise<Findings> {
  const checkpoints = trust.book?.workstations.flatMap((known) => known.checkpoints) ?? [];
  const sizesOfInterest = checkpoints.map(({ size }) => size);
  const log = await readLog(scan, checks, {
    integrityOnly,
    sizesOfInterest,
    hmacKey: trust.hmacKey,
  });
  const witnessed = checkWitnessed(log.contents, log.checkpoint, log.roots, trust);
  checks.push(checkKey(log.contents, trust), ...witnessed.checks);
  const unwitnessed = { from: witnessed.witnessedUpTo, to: log.contents.size };
  return { ...log.contents, ...(unwitnessed.from < unwitnessed.to && { unwitnessed }) };
}

function kindOf(opening: string): Report['kind'] {
  if (LOG_LINE.test(opening) && /sallyport|"leaf"|"seal"/.test(opening))
    return opening.includes(BUNDLE_FORMAT) ? 'bundle' : 'log';
  if (opening.includes('\0')) {
    throw notEvidence('It is not UTF-8 text. If a tool saved it as UTF-16, save it as UTF-8.');
  }
  if (LOG_HEADER.test(opening)) {
    const message =
      'This log was laid out over more lines, and it needs one JSON value on each. Use the file as it was exported, or the output of `jq -c .`.';
    throw new SallyportError('unreadable_file', message);
  }
  if (ACCEPTANCE.test(opening)) return 'report';
  if (opening.startsWith('{')) return 'register';
  throw notEvidence(opening ? 'It does not hold a JSON object.' : 'It is empty.');
}

function isRegisterFile(value: unknown): boolean {
  return isJsonObject(value) && ('register' in value || 'signatures' in value);
}

function parseRegister(bytes: Uint8Array): unknown {
  let document: unknown;
  try {
    document = parseStrictJson(bytes, 'The file');
  } catch (error) {
    const { message } = toErrorBody(error);
    if (/"register"\s*:/.test(new TextDecoder().decode(bytes))) fail('format', message);
    throw notEvidence(message);
  }
  const members = isJsonObject(document) ? document : {};
  // A saved answer to register.export is an action, with the register as its result.
  const file = [members, members.result].find(isRegisterFile);
  if (file) return file;
  if (members.format === REGISTER_FORMAT) {
    fail('format', 'It is a register without its signatures. Ask for the whole file.');
  }
  if (isJsonObject(members.result) && typeof members.result.path === 'string') {
    throw notEvidence('It is the answer to an export. The evidence is the file at its "path".');
  }
  if (isJsonObject(members.error)) throw notEvidence('It is the answer to a call that failed.');
  throw notEvidence('It is JSON, with no "register" in it.');
}
