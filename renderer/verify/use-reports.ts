import { useEffect, useState } from 'react';
import { toErrorBody } from '../../gateway/contract/errors.ts';
import type { Report } from '../../gateway/verifier/report.ts';
import { verifyEvidence } from '../../gateway/verifier/verify.ts';
import { trustOf, useTrust, type TrustState } from './use-trust.ts';

/** Small enough that the page stays alive between chunks. */
const CHUNK_BYTES = 256 * 1024;

export interface Dropped {
  file: File;
  name: string;
  acceptForks?: boolean;
}

export type Outcome = Dropped &
  ({ report: Report; problem?: never } | { report?: never; problem: string });

interface Run {
  files: Dropped[];
  trust: TrustState;
  outcomes: Outcome[];
  doneBytes: number;
}

/** Checks the files in turn, and again whenever they or the keys change. */
export function useReports(files: Dropped[]) {
  const trust = useTrust();
  const [run, setRun] = useState<Run>();

  useEffect(() => {
    const stop = new AbortController();
    let latest: Run = { files, trust, outcomes: [], doneBytes: 0 };
    function update(change: Partial<Run>) {
      latest = { ...latest, ...change };
      if (!stop.signal.aborted) setRun(latest);
    }

    async function* chunksOf(file: File) {
      for (let start = 0; start < file.size; start += CHUNK_BYTES) {
        stop.signal.throwIfAborted();
        const chunk = new Uint8Array(await file.slice(start, start + CHUNK_BYTES).arrayBuffer());
        update({ doneBytes: latest.doneBytes + chunk.length });
        yield chunk;
      }
    }

    async function checkAll() {
      for (const dropped of files) {
        const { file, acceptForks } = dropped;
        const outcome = await verifyEvidence(chunksOf(file), {
          ...trustOf(trust),
          acceptForks,
        }).then(
          (report) => ({ report }),
          (error) => ({ problem: toErrorBody(error).message }),
        );
        update({ outcomes: [...latest.outcomes, { ...dropped, ...outcome }] });
      }
    }

    void checkAll();
    return () => stop.abort();
  }, [files, trust]);

  // A verdict reached under other keys is never shown.
  const current = run?.files === files && run.trust === trust ? run : undefined;
  return {
    outcomes: current?.outcomes.length === files.length ? current.outcomes : undefined,
    doneBytes: current?.doneBytes ?? 0,
    totalBytes: files.reduce((sum, { file }) => sum + file.size, 0),
  };
}
