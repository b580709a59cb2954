import type { Json } from '../../contract/json.ts';
import { listed } from '../../formats/wording.ts';
import type { Outcome, WriteContext } from '../handler.ts';
import { addVersion, head, withoutVersion } from '../store/versions.ts';
import { checkKeys } from './check.ts';
import { compare, dataCompared } from './compare.ts';
import type { Edit } from './edit.ts';
import type { Ontology } from './model.ts';
import { Scope } from './scope.ts';

export interface Edited {
  ontology: Ontology;
  edits: Edit[];
}

export function describeEdits(edits: Edit[]): string {
  return listed(
    edits.map(({ summary }) => summary.text),
    '; ',
  );
}

/** The basis and the card of any change from one ontology to another. */
export function effectOfEdits(
  { store, call }: WriteContext,
  start: Ontology,
  { ontology, edits }: Edited,
  description: string,
): Pick<Outcome, 'basis' | 'card'> {
  const before = new Scope(store, start, call.view, { includeHidden: true });
  const after = new Scope(store, ontology, call.view, { includeHidden: true });
  return {
    basis: () => [
      description,
      edits.map(({ patches }) => patches.map(({ rivals, ...patch }) => patch)),
      dataCompared(before, after),
    ],
    card: () => ({ description, ...compare(before, after, true) }),
  };
}

/** Makes edits to main its next version. */
export function changeMain(
  context: WriteContext,
  edited: Edited,
  description: string,
): Outcome<{ version: number }> {
  const start = head(context.store).ontology;
  checkKeys(context.store, start, edited.ontology);
  const version = addVersion(context, edited.ontology, edited.edits);
  const effect = effectOfEdits(context, start, edited, description);
  return { ...effect, result: { version }, memo: version };
}

/** Takes the memo of `changeMain`. */
export function undoVersion(memo: Json, context: WriteContext): Outcome<{ version: number }> {
  const undone = withoutVersion(context, Number(memo));
  return changeMain(context, undone, `${describeEdits(undone.edits)}.`);
}
