import { answer, EXIT } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { reportText } from '../report-text.ts';
import { readBook, readTrust, verifyFile, type TrustOptions } from '../verify-file.ts';

interface Options extends GlobalOptions, TrustOptions {
  book?: string;
  integrityOnly?: boolean;
}

export async function run(options: Options, file: string) {
  const book = options.book === undefined ? undefined : await readBook(options.book);
  const report = await verifyFile(file, await readTrust(options, book), options);
  answer(options, report, () => reportText(report));
  return report.verified ? EXIT.done : EXIT.failed;
}
