import { type BrowserWindow, Notification } from 'electron';
import type { ActionStatus } from '../gateway/contract/action.ts';
import type { Notice } from '../gateway/contract/notice.ts';
import { bringForward } from './main-window.ts';

/** The desktop keeps these and shows them on a locked screen, so they hold nothing from the data. */
const MESSAGES: Partial<Record<ActionStatus, string>> = {
  awaiting_approval: 'A change is waiting for approval.',
  manual_review_required: 'The outcome of an action is unknown, and needs review.',
};

function messageFor(notice: Notice): string | undefined {
  if (notice.type === 'action') return MESSAGES[notice.status];
  if (notice.type === 'alert') return 'A monitor has raised an alert.';
  const asked = notice.type === 'session' && notice.change === 'asked_for_preapproval';
  return asked ? 'An agent is asking for a pre-approval.' : undefined;
}

/** Says each kind of thing once while the person is away, however many cards arrive. */
export function createNotifier(
  window: BrowserWindow,
  showInbox: () => void,
): (notice: Notice) => void {
  const shown = new Map<string, Notification>();
  window.on('focus', () => {
    for (const notification of shown.values()) notification.close();
    shown.clear();
  });
  return (notice) => {
    const body = messageFor(notice);
    if (!body || shown.has(body) || window.isDestroyed() || window.isFocused()) return;
    const notification = new Notification({ title: 'Sallyport', body });
    notification.on('click', () => {
      bringForward(window);
      // The page shows open alerts on every screen.
      if (notice.type !== 'alert') showInbox();
    });
    shown.set(body, notification);
    notification.show();
  };
}
