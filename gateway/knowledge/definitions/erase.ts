import type { Context } from '../handler.ts';
import type { Ontology } from '../ontology/model.ts';
import { head } from '../store/versions.ts';
import { mayReadPart, savedScope, sourcesOfPart, wholeScope } from './parts.ts';
import { currentSaved, everyRevision, keepParts, type Part } from './saved.ts';

/**
 * Part of a purge, once main is without the source. A condition can quote a value, so what stood
 * on a type that is now gone goes too. Returns the card's warnings.
 */
export function eraseFromSaved(context: Context, source: number, before: Ontology): string[] {
  const { store } = context;
  const [seen, earlier] = [savedScope(context), wholeScope(store, before)];
  const { types } = head(store).ontology;
  const current = new Set(currentSaved(store).map(({ revision }) => revision));
  const involves = (part: Part) => sourcesOfPart(earlier, part).includes(source);
  const warnings: string[] = [];
  for (const saved of everyRevision(store).filter(({ parts }) => parts.some(involves))) {
    const isCurrent = current.has(saved.revision);
    const stands = (part: Part) => !involves(part) || part.types.every((id) => types[id]);
    const kept = isCurrent ? saved.parts.filter(stands) : [];
    keepParts(store, saved, kept);
    if (!isCurrent) continue;
    const subject = saved.parts.some((part) => mayReadPart(seen, part))
      ? `The ${saved.noun} "${saved.name}"`
      : `A ${saved.noun} that you may not read`;
    if (kept.length === 0) warnings.push(`${subject} is erased with it.`);
    else if (kept.length < saved.parts.length) warnings.push(`${subject} loses its tiles on it.`);
    else warnings.push(`${subject} stays. Check that it does not quote the source.`);
  }
  return warnings;
}
