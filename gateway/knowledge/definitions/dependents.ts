import { counted } from '../../formats/wording.ts';
import { dashboardKind } from '../dashboards/kind.ts';
import type { Card, Context } from '../handler.ts';
import { monitorKind } from '../monitors/kind.ts';
import { head } from '../store/versions.ts';
import { workflowKind } from '../workflows/kind.ts';
import type { Kind } from './kind.ts';
import { mayReadPart, openPart, savedScope, sourcesOfPart, wholeScope } from './parts.ts';
import { currentSaved, type Noun, type Part, type Saved } from './saved.ts';

export const KINDS: Record<Noun, Kind> = {
  monitor: monitorKind,
  dashboard: dashboardKind,
  workflow: workflowKind,
};

export type Dependents = ReturnType<typeof followDependents>;

/** Call it before an action's steps. Afterwards it tells what they did to what is built on main. */
export function followDependents(context: Context) {
  const { store, call } = context;
  const seen = savedScope(context);
  const before = wholeScope(store, seen.ontology);
  const startVersion = head(store).version;
  const earlier = currentSaved(store);
  const mayName = ({ parts }: Saved) => parts.some((part) => mayReadPart(seen, part));

  function broken(): { saved: Saved; part: Part; problem: string }[] {
    const { version, ontology } = head(store);
    if (version === startVersion) return [];
    const after = wholeScope(store, ontology);
    return currentSaved(store).flatMap((saved) =>
      saved.parts.flatMap((part) => {
        const { problem } = openPart(after, KINDS[saved.noun], part);
        if (!problem || openPart(before, KINDS[saved.noun], part).problem) return [];
        return { saved, part, problem };
      }),
    );
  }

  function idsUnder({ noun }: Saved, part: Part): string[] {
    const { used, hops } = openPart(before, KINDS[noun], part).speller;
    const properties = [...used.values()].flatMap((ids) => [...ids]);
    return [...part.types, ...properties, ...[...hops].map(({ id }) => id)];
  }

  function dependents(cards: Card[]): Saved[] {
    const changed = new Set(cards.flatMap(({ changedIds = [] }) => changedIds));
    // A card that changes no type, such as a change of labels, bears on all that its sources hold.
    const sources = new Set(cards.flatMap((card) => (card.changedIds ? [] : (card.sources ?? []))));
    const depends = (saved: Saved, part: Part) =>
      sourcesOfPart(before, part).some((id) => sources.has(id)) ||
      (changed.size > 0 && idsUnder(saved, part).some((id) => changed.has(id)));
    return [...earlier, ...currentSaved(store)].filter(
      (saved) => changed.has(saved.id) || saved.parts.some((part) => depends(saved, part)),
    );
  }

  function warningFor({ saved, part, problem }: ReturnType<typeof broken>[number]): string {
    const state = saved.isLive ? `${KINDS[saved.noun].live?.state} ` : '';
    if (!mayName(saved)) return `This breaks one ${state}${saved.noun} that you may not read.`;
    // The cause may name a property that an agent is not shown.
    const cause = mayReadPart(seen, part) && !call.view.agent ? ` ${problem}` : '';
    return `This breaks the ${state}${saved.noun} "${saved.name}".${cause}`;
  }

  return {
    /** Part of the effect: a card that did not say that it breaks something live must not do so. */
    basis: () => broken().flatMap(({ saved }) => (saved.isLive ? saved.id : [])),

    card(cards: Card[]) {
      const breaks = broken();
      const found = [...dependents(cards), ...breaks.map(({ saved }) => saved)];
      const touched = [...new Map(found.map((saved) => [saved.id, saved])).values()];
      const named = (noun: Noun) =>
        touched.filter((saved) => saved.noun === noun && mayName(saved)).map(({ name }) => name);
      const unnamed = touched.filter((saved) => saved.isLive && !mayName(saved)).length;
      const others = counted(unnamed, 'live monitor or dashboard', 'live monitors or dashboards');
      return {
        monitors: named('monitor'),
        dashboards: named('dashboard'),
        warnings: [
          ...breaks.map(warningFor),
          ...(unnamed > 0 ? [`It also touches ${others} that you may not read.`] : []),
        ],
      };
    },
  };
}
