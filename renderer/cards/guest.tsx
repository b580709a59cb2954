import { Button } from '../components/button.tsx';
import { Callout } from '../components/callout.tsx';
import { CredentialsForm } from '../components/credentials-form.tsx';
import { Dialog } from '../components/dialog.tsx';
import { request } from '../gateway/bridge.ts';
import { useWindowState } from '../gateway/window-state.ts';

export function endGuest(): void {
  if (useWindowState.getState().window?.guest !== undefined) void request('signOutGuest', {});
}

export function GuestSignIn({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Approver signs in" onClose={onClose}>
      <CredentialsForm
        submitLabel="Sign in"
        onSubmit={(person) => request('signInGuest', person).then(onClose)}
        otherActions={<Button onPress={onClose}>Cancel</Button>}
      >
        <p className="muted">
          You sign each card with your own key. You are signed out when you leave the cards, or
          after a few minutes without a decision.
        </p>
      </CredentialsForm>
    </Dialog>
  );
}

export function GuestBar() {
  const guest = useWindowState((state) => state.window?.guest);
  if (guest === undefined) return null;
  return (
    <Callout tone="good" action={<Button onPress={endGuest}>Sign {guest} out</Button>}>
      <strong>{guest}</strong> is deciding cards at this window.
    </Callout>
  );
}
