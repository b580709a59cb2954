import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { SallyportError } from '../../../contract/errors.ts';
import type { CheckedFile } from '../../../verifier/report.ts';
import type { Trust } from '../../../verifier/trust.ts';
import { answer, EXIT, indent, inline } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { reportText } from '../report-text.ts';
import { saveNewFile } from '../save-file.ts';
import { readBook, readTrust, verifyFile, type TrustOptions } from '../verify-file.ts';

interface Options extends GlobalOptions, TrustOptions {
  book?: string;
  pdf?: string;
  timeline?: boolean;
  integrityOnly?: boolean;
}

/** In a folder, a file of this kind that cannot be read is a fault. Others may be keys or notes. */
const EVIDENCE_NAME = /\.jsonl?$/i;

async function verifyFolder(folder: string, trust: Trust, options: Options) {
  const names = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() || entry.isSymbolicLink())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)))
    .sort();
  const files: CheckedFile[] = [];
  const unread: { name: string; reason: string }[] = [];
  for (const name of names) {
    try {
      files.push({ name, report: await verifyFile(path.join(folder, name), trust, options) });
    } catch (error) {
      if (!(error instanceof SallyportError)) throw error;
      unread.push({ name, reason: error.message });
    }
  }
  if (files.length === 0) {
    throw new SallyportError('unreadable_file', `${folder} holds no register, log or bundle.`);
  }
  const good = files.filter(({ report }) => report.verified).length;
  const doubtful = unread.filter(({ name }) => EVIDENCE_NAME.test(name)).length;
  const verified = good === files.length && doubtful === 0;
  const checks = files.flatMap(({ name, report }) =>
    report.checks.map((check) => ({ file: name, ...check })),
  );
  const text = () =>
    [
      ...files.map(({ name, report }) => `${inline(name)}\n${indent(reportText(report, options))}`),
      ...unread.map(({ name, reason }) => `${inline(name)}\n  Not checked. ${inline(reason)}`),
      `${verified ? 'Verified.' : 'Not verified.'} ${good} of ${files.length + doubtful} files passed.`,
    ].join('\n\n');
  return { files, value: { verified, checks, files, unread }, text };
}

async function verifyOne(file: string, trust: Trust, options: Options) {
  const report = await verifyFile(file, trust, options);
  const files = [{ name: path.basename(file), report }];
  const value = { ...report, timeline: options.timeline ? report.timeline : undefined };
  return { files, value, text: () => reportText(report, options) };
}

export async function run(options: Options, target: string) {
  const book = options.book === undefined ? undefined : await readBook(options.book);
  const trust = await readTrust(options, book);
  const isFolder = statSync(target, { throwIfNoEntry: false })?.isDirectory();
  const { files, value, text } = await (isFolder ? verifyFolder : verifyOne)(
    target,
    trust,
    options,
  );
  if (options.pdf !== undefined) {
    if (!/\.pdf$/i.test(options.pdf)) {
      throw new SallyportError('invalid_input', '--pdf takes the name of a .pdf file to write.');
    }
    const { reportPdf } = await import('../../../verifier/report-pdf.ts');
    await saveNewFile(options.pdf, await reportPdf(files, Date.now()));
  }
  answer(options, value, text);
  return value.verified ? EXIT.done : EXIT.failed;
}
