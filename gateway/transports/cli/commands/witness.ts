import { existsSync } from 'node:fs';
import {
  emptyBook,
  lastWitnessed,
  recordInBook,
  witnessKeyOf,
  workstationIn,
} from '../../../verifier/auditor-book.ts';
import { answer, EXIT, inline } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { reportText } from '../report-text.ts';
import { replaceFile } from '../save-file.ts';
import { readBook, readTrust, verifyFile, type TrustOptions } from '../verify-file.ts';

interface Options extends GlobalOptions, TrustOptions {
  book: string;
  label?: string;
}

export async function run(options: Options, file: string) {
  const before = existsSync(options.book) ? await readBook(options.book) : emptyBook();
  const report = await verifyFile(file, await readTrust(options, before));
  if (!report.verified) {
    answer(options, report, () => `${reportText(report)}\nThe book is unchanged.`);
    return EXIT.failed;
  }
  const book = recordInBook(before, report, Date.now(), options.label);
  await replaceFile(options.book, `${JSON.stringify(book, null, 2)}\n`, { secret: true });

  const known = workstationIn(book, report.workspace ?? '');
  const cosigned = report.kind === 'register' ? undefined : lastWitnessed(known)?.note;
  const kept = cosigned
    ? `You have now witnessed ${inline(known?.label)} up to this checkpoint:\n\n${cosigned}`
    : `The book now holds the key of ${inline(known?.label)}. Only a log can be witnessed.`;
  const value = { ...report, cosigned, witnessKey: witnessKeyOf(book) };
  answer(options, value, () => `${reportText(report)}\n${kept}`);
  return EXIT.done;
}
