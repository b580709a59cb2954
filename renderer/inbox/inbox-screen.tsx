import { Hand, Inbox, SearchCheck, SearchX, UserRoundCheck } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { Action } from '../../gateway/contract/action.ts';
import { ActionBrowser } from '../cards/action-browser.tsx';
import { askerOf, titleOf } from '../cards/describe.ts';
import { endGuest, GuestSignIn } from '../cards/guest.tsx';
import { Badge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { TextField } from '../components/fields.tsx';
import { Page, Screen } from '../components/screen.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { Tabs } from '../components/tabs.tsx';
import { useAsGuest } from '../gateway/use-action.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { useWindowState } from '../gateway/window-state.ts';
import { formatNumber } from '../text/format.ts';
import { useAskingSessions } from './use-asking-sessions.ts';
import { GrantRequests } from '../sessions/grant-dialog.tsx';

function Counted({ label, count }: { label: string; count: number | undefined }) {
  return (
    <>
      {label} {count ? <Badge tone="waiting">{formatNumber(count)}</Badge> : null}
    </>
  );
}

/** The cards whose title, asker or knowledgebase hold each of the words. */
function matching(actions: Action[], typed: string): Action[] {
  const words = typed.toLowerCase().match(/\S+/g);
  if (!words) return actions;
  return actions.filter((action) => {
    const text = [titleOf(action), askerOf(action), action.kb].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export function InboxScreen() {
  const [words, setWords] = useState('');
  const asking = useAskingSessions();
  const guest = useWindowState((state) => state.window?.guest);
  const asGuest = useAsGuest();
  const options = { asGuest, keepPrevious: asGuest };
  const waiting = useOperation('approval.list', {}, options);
  const reviews = useOperation(
    'action.list',
    { statuses: ['manual_review_required'], limit: 1000 },
    options,
  );
  const [signingIn, setSigningIn] = useState(false);
  useEffect(() => endGuest, []);
  // The card that a guest was reading may be one that the window's owner cannot.
  const [visit, setVisit] = useState({ guest, count: 0 });
  if (visit.guest !== guest)
    setVisit({ guest, count: visit.count + (visit.guest === undefined ? 0 : 1) });

  const noMatch = <Empty icon={SearchX} title="No card holds those words" />;
  const cards = (
    <Loaded query={waiting}>
      {({ actions }) => (
        <ActionBrowser
          queue
          key={words}
          label="Waiting cards"
          actions={matching(actions, words)}
          empty={
            actions.length > 0 ? (
              noMatch
            ) : (
              <Empty icon={Inbox} title="Nothing is waiting">
                A change to what is live waits here until a person approves it.
              </Empty>
            )
          }
        />
      )}
    </Loaded>
  );
  const unknowns = (
    <Loaded query={reviews}>
      {({ actions }) => (
        <ActionBrowser
          queue
          key={words}
          label="Manual reviews"
          actions={matching(actions, words)}
          empty={
            actions.length > 0 ? (
              noMatch
            ) : (
              <Empty icon={SearchCheck} title="Nothing needs review">
                When Sallyport cannot tell whether an action happened, it asks a person here. It
                never guesses.
              </Empty>
            )
          }
        />
      )}
    </Loaded>
  );
  const requests = asking.length ? (
    <Page>
      <div className="stack-tight">
        {asking.map((session) => (
          <GrantRequests key={session.id} session={session} />
        ))}
      </div>
    </Page>
  ) : (
    <Empty icon={Hand} title="No requests">
      An agent of yours may ask you to pre-approve one kind of change. Asking grants it nothing.
    </Empty>
  );
  const handOver =
    guest === undefined ? (
      <Button variant="quiet" icon={UserRoundCheck} onPress={() => setSigningIn(true)}>
        Second approver…
      </Button>
    ) : (
      <Button onPress={endGuest}>Sign {guest} out</Button>
    );

  const tools = (
    <>
      <TextField
        hideLabel
        type="search"
        label="Filter the cards"
        placeholder="Filter the cards"
        value={words}
        onChange={setWords}
      />
      {handOver}
    </>
  );

  return (
    <Screen fill title="Inbox" actions={tools}>
      <Tabs
        key={visit.count}
        label="Queues"
        tabs={[
          {
            id: 'waiting',
            label: <Counted label="Waiting" count={waiting.data?.actions.length} />,
            content: cards,
          },
          {
            id: 'review',
            label: <Counted label="Manual review" count={reviews.data?.actions.length} />,
            content: unknowns,
          },
          ...(guest === undefined
            ? [
                {
                  id: 'requests',
                  label: <Counted label="Requests" count={asking.length} />,
                  content: requests,
                },
              ]
            : []),
        ]}
      />
      {signingIn && <GuestSignIn onClose={() => setSigningIn(false)} />}
    </Screen>
  );
}
