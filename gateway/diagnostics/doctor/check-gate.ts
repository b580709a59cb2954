import { judged, type Finding } from '../../contract/acceptance.ts';
import { addTally, inScratch, KB, makeScratch, type SignIn } from './scratch.ts';

const WARM_UP_CALLS = 10;
const CALLS = 100;

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

/** An agent's query, from its key to its answer. Each is on the disk before it is answered. */
export async function checkGate(folder: string, signIn: SignIn, limitMs: number): Promise<Finding> {
  const timesMs = await inScratch(await makeScratch(folder), signIn, async (person, connection) => {
    await addTally(person, folder);
    const { key } = await person.run('session.open', { kb: KB });
    const query = { operation: 'ontology.query', input: { kb: KB, type: 'Tally' } };
    const times: number[] = [];
    while (times.length < WARM_UP_CALLS + CALLS) {
      const startedMs = performance.now();
      const { status, error } = await connection.submit(key, query);
      if (status !== 'executed') throw new Error(`A query did not run. ${error?.message}`);
      times.push(performance.now() - startedMs);
    }
    return times.slice(WARM_UP_CALLS);
  });
  const at = (share: number) => Number(percentile(timesMs, share).toFixed(2));
  const figures = { medianMs: at(0.5), p95Ms: at(0.95) };
  const measured = `An agent's audited query took ${figures.medianMs} ms at the median of ${CALLS}, and 95% took at most ${figures.p95Ms} ms.`;
  return judged(figures.p95Ms <= limitMs, `${measured} The limit is ${limitMs} ms.`, figures);
}
