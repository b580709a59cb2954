import { Button } from '../components/button.tsx';
import { Callout } from '../components/callout.tsx';
import { Exact } from '../components/exact.tsx';
import { chooseSaved } from '../definitions/use-workbench.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { chooseKb, useChosen, useKb } from '../knowledge/place.ts';
import { goTo } from '../shell/navigation.ts';
import { useScreens } from '../shell/screens.ts';
import { formatCount } from '../text/format.ts';
import { ALL_ALERTS, useMayAcknowledge, useOpenAlerts } from './use-alerts.ts';

function showAlerts(kb: string): void {
  chooseKb(kb);
  chooseSaved('monitor', kb, ALL_ALERTS);
  useChosen.setState({ tab: 'monitors' });
  goTo('knowledge');
}

function AlertBanner({ kb }: { kb: string }) {
  const open = useOpenAlerts(kb);
  const shownKb = useKb();
  // That screen counts its own alerts on its Monitors tab.
  const isInView = useScreens().current?.id === 'knowledge' && shownKb === kb;
  if (open === 0 || isInView) return null;
  return (
    <Callout tone="waiting" action={<Button onPress={() => showAlerts(kb)}>Show alerts</Button>}>
      <Exact>{kb}</Exact> has {formatCount(open, 'open alert')}.
    </Callout>
  );
}

/** For whoever can acknowledge them, on whichever screen they are. */
export function AlertBanners() {
  const kbs = useOperation('kb.list', useMayAcknowledge() ? {} : undefined).data?.kbs ?? [];
  return kbs.map(({ name }) => <AlertBanner key={name} kb={name} />);
}
