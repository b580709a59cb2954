import path from 'node:path';
import type { DoctorCheck } from '../../../contract/acceptance.ts';
import { acceptanceVerdict } from '../../../formats/describe-acceptance.ts';
import { answer, EXIT, inline, warn } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { acceptanceText } from '../report-text.ts';
import { withSignIn } from '../sign-in.ts';

interface Options extends GlobalOptions {
  out?: string;
  publisherKey?: string;
  model?: string;
  only?: DoctorCheck[];
  gateMs?: number;
  requestSeconds?: number;
  tasksMet?: number;
}

export async function run(options: Options): Promise<number> {
  const { gateMs, requestSeconds, tasksMet, only } = options;
  const {
    out = `sallyport-acceptance-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}.json`,
  } = options;
  const [publisherKey, model] = [options.publisherKey, options.model].map(
    (file) => file && path.resolve(file),
  );
  const input = {
    path: path.resolve(out),
    publisherKey,
    model,
    only,
    thresholds: { gateMs, requestSeconds, tasksMet },
  };
  const result = await withSignIn(options, ({ client }) => {
    warn('Testing this machine. With a large model, that takes some minutes.');
    // The gate takes no `undefined`.
    return client.call('doctor.run', JSON.parse(JSON.stringify(input)) as typeof input);
  });
  const { acceptance } = result;
  answer(
    options,
    result,
    () =>
      `${acceptanceText(acceptance)}\n\nWrote ${inline(result.path)}\n${acceptanceVerdict(acceptance)}`,
  );
  return result.outcome === 'failed' ? EXIT.failed : EXIT.done;
}
