import type { Notice } from '../../gateway/contract/notice.ts';
import { bridge, request } from './bridge.ts';
import { noteProgress, useProgress } from './progress.ts';
import { queryClient } from './query-client.ts';
import { useWindowState } from './window-state.ts';

/** A burst of notices, such as an agent's calls, causes one round of reads. */
const GATHER_MS = 50;
/** The reads that can change when no write has run. */
const LEDGER_READS = /^(action|approval|preapproval|session|workspace|audit)\b/;

let due: 'nothing' | 'ledger' | 'everything' = 'nothing';

function readAgain() {
  const everything = due === 'everything';
  due = 'nothing';
  void queryClient.invalidateQueries({
    predicate: ({ queryKey }) => everything || LEDGER_READS.test(String(queryKey[0])),
  });
}

function hear(notice: Notice) {
  noteProgress(notice);
  if (notice.type === 'progress' || notice.type === 'drawer') return;
  if (due === 'nothing') {
    due = 'ledger';
    setTimeout(readAgain, GATHER_MS);
  }
  const ran = notice.type === 'action' && notice.status === 'executed';
  if (ran || notice.type === 'alert') due = 'everything';
}

/** Keeps what is on screen true to the ledger. */
export function followGateway(): void {
  bridge.subscribe((event) => {
    if (event.type === 'window') {
      useWindowState.setState({ window: event.state });
      // A locked window hears no notices, so it would miss the end of that work.
      useProgress.setState([], true);
    } else if (event.type !== 'command') hear(event);
  });
  void request('state', {}).then((state) => useWindowState.setState({ window: state }));
}
