import { toErrorBody } from '../contract/errors.ts';
import { isJsonObject } from '../contract/json.ts';
import { BUNDLE_FORMAT } from '../formats/evidence-files.ts';
import { parseStrictJson } from '../formats/strict-json.ts';
import { workstationIn } from './auditor-book.ts';
import { fail, failed, failureIn, type Check } from './checks.ts';
import { checkLength, linesIn, notEvidence, type Chunks } from './evidence-text.ts';
import { createLogReader } from './read-log.ts';
import { readRegister } from './read-register.ts';
import type { Contents, Report } from './report.ts';
import { checkHmac, checkKey, keysTrustedFor, type Trust } from './trust.ts';
import { checkWitnessed } from './witness.ts';

type Lines = AsyncIterable<string[]>;
type Findings = Contents & Pick<Report, 'unwitnessed'>;

/** How each line of a log begins. Any will do, so that a log that lost its header is still a log. */
const LOG_LINE = /^\{\s*"(checkpoint|event|leaf|seal|format"\s*:\s*"sallyport[^"]*)"/;

/**
 * Checks a register, a log export or a bundle, and stops at the first fault in its contents. It
 * throws only for a file that is none of these, or that cannot be read.
 */
export async function verifyEvidence(
  chunks: Chunks,
  trust: Trust,
  { integrityOnly = false } = {},
): Promise<Report> {
  const { first, lines } = await peek(linesIn(chunks));
  const logKind = first.includes(BUNDLE_FORMAT) ? 'bundle' : 'log';
  const kind = LOG_LINE.test(first) ? logKind : 'register';
  const checks: Check[] = [];
  try {
    const findings =
      kind === 'register'
        ? verifyRegister(await parseWhole(first, lines), trust, checks)
        : await verifyLog(lines, trust, checks, integrityOnly);
    const fingerprint = findings.keys.at(-1)?.fingerprint;
    return { verified: checks.every(({ ok }) => ok), kind, checks, fingerprint, ...findings };
  } catch (error) {
    return { verified: false, kind, checks: [...checks, failureIn(error)] };
  }
}

function verifyRegister(document: unknown, trust: Trust, checks: Check[]): Findings {
  const { contents, hmac } = readRegister(document, checks);
  const hasKeys = keysTrustedFor(contents.workspace, trust).length > 0;
  if (hasKeys || !trust.hmacKey) checks.push(checkKey(contents, trust));
  if (trust.hmacKey) checks.push(checkHmac(hmac, trust.hmacKey));
  return contents;
}

async function verifyLog(lines: Lines, trust: Trust, checks: Check[], integrityOnly: boolean) {
  const sizesOfInterest = (workspace: string) =>
    workstationIn(trust.book, workspace)?.checkpoints.map(({ size }) => size) ?? [];
  let reader: ReturnType<typeof createLogReader> | undefined;
  for await (const batch of lines) {
    for (const line of batch) {
      if (line === '') continue;
      if (reader) reader.add(line);
      else reader = createLogReader(line, { integrityOnly, sizesOfInterest });
    }
  }
  const { contents, checkpoint, roots } = reader?.finish(checks) ?? fail('format', 'It is empty.');
  const { checks: witnessChecks, witnessedUpTo } = checkWitnessed(
    contents,
    checkpoint,
    roots,
    trust,
  );
  const isHmacAlone = trust.hmacKey && keysTrustedFor(contents.workspace, trust).length === 0;
  const needsKey = failed(
    'key',
    'The HMAC key is for registers alone. A log needs the public key.',
  );
  checks.push(isHmacAlone ? needsKey : checkKey(contents, trust), ...witnessChecks);
  const unwitnessed = { from: witnessedUpTo, to: contents.size };
  return { ...contents, ...(witnessedUpTo < contents.size && { unwitnessed }) };
}

async function peek(batches: AsyncGenerator<string[]>): Promise<{ first: string; lines: Lines }> {
  for (let next = await batches.next(); !next.done; next = await batches.next()) {
    const batch = next.value;
    const first = batch.find((line) => line.trim() !== '');
    if (first === undefined) continue;
    const lines = (async function* () {
      try {
        yield batch;
        yield* batches;
      } finally {
        await batches.return(undefined);
      }
    })();
    return { first, lines };
  }
  throw notEvidence('It is empty.');
}

async function parseWhole(first: string, lines: Lines): Promise<unknown> {
  let text = '';
  for await (const batch of lines) {
    if (!first.trimStart().startsWith('{')) throw notEvidence('It does not hold a JSON object.');
    if (batch.length > 0) text += `${batch.join('\n')}\n`;
    checkLength(text.length);
  }
  let document: unknown;
  try {
    document = parseStrictJson(text, 'The file');
  } catch (error) {
    const { message } = toErrorBody(error);
    if (/"register"\s*:/.test(text)) fail('format', message);
    throw notEvidence(message);
  }
  if (isJsonObject(document) && ('register' in document || 'signatures' in document))
    return document;
  if (isJsonObject(document) && document.operation === 'register.export') {
    throw notEvidence('It is the answer to register.export: save only its "result".');
  }
  throw notEvidence('It is JSON, with no "register" in it.');
}
