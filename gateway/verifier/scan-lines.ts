import { EVIDENCE_LIMITS } from '../contract/limits.ts';
import { tallyExposure, type Exposure } from '../formats/exposure.ts';
import { isLasting } from '../formats/lasting-events.ts';
import { subtreeRoots, type Hash } from '../formats/merkle.ts';
import { forEachLine, type Chunks } from './evidence-text.ts';
import { createStreaks, isPlainRead, type Streak } from './story/streaks.ts';
import {
  findWritten,
  holdsNothingElse,
  openWritten,
  seqOfWritten,
  typeOfWritten,
  type WrittenEntry,
} from './written-entry.ts';

export interface ScanPlan {
  integrityOnly: boolean;
  /** No run reaches across one of these sizes of the tree. */
  breaks: number[];
}

/** Entries in a row, each checked as far as it can be without knowing what came before. */
export interface Run {
  /** The position that the first of them claims. */
  first: number;
  count: number;
  /** The roots of the subtrees that cover them. */
  subtrees: Hash[];
  /** When every check is on, a run holds only an agent's reads, and this is what they say. */
  reads?: { streaks: Streak[]; exposure: Exposure };
}

/** A run, or a line that has to be read in its place. */
export type Piece = Run | Uint8Array;

/** Hands on the pieces of a whole log, in order. */
export type LogScan = (plan: ScanPlan, take: (piece: Piece) => void) => Promise<void>;

/**
 * Folds most of a log's lines into runs. It may begin at any line, so threads can share a file. It
 * finds no faults: a line that is in any way unusual is handed on as it is.
 */
export async function scanLines(chunks: Chunks, ...[plan, take]: Parameters<LogScan>) {
  const breaks = new Set(plan.breaks);
  let first = 0;
  let leaves: Hash[] = [];
  let [streaks, exposure] = [createStreaks(), tallyExposure()];

  function endRun(): void {
    if (leaves.length === 0) return;
    const run: Run = { first, count: leaves.length, subtrees: subtreeRoots(first, leaves) };
    leaves = [];
    if (!plan.integrityOnly) {
      run.reads = { streaks: streaks.all, exposure: exposure.result() };
      [streaks, exposure] = [createStreaks(), tallyExposure()];
    }
    take(run);
  }

  function joinsRun(written: WrittenEntry): boolean {
    const type = typeOfWritten(written);
    if (plan.integrityOnly ? isLasting(type) : type !== 'call') return false;
    if (leaves.length === 0) first = seqOfWritten(written);
    if (!Number.isSafeInteger(first + EVIDENCE_LIMITS.runEvents)) return false;
    if (plan.integrityOnly) {
      return seqOfWritten(written) === first + leaves.length && holdsNothingElse(written);
    }
    const shown = openWritten(written);
    if (!shown || !isPlainRead(shown.event)) return false;
    if (shown.event.seq !== first + leaves.length) return false;
    streaks.add(shown.event);
    exposure.add(shown);
    return true;
  }

  await forEachLine(chunks, (bytes, start, end) => {
    const written = findWritten(bytes, start, end);
    if (written && joinsRun(written)) {
      const count = leaves.push(written.leaf);
      if (count === EVIDENCE_LIMITS.runEvents || breaks.has(first + count)) endRun();
    } else {
      endRun();
      // A copy, as the chunk's memory may be used again.
      take(new Uint8Array(bytes.subarray(start, end)));
    }
  }).finally(endRun);
}
