import type { Change, ChangeOf } from '../../contract/knowledge/changes.ts';
import type { ObjectType, Ontology, Property } from '../ontology/model.ts';
import { present, sourcesOf } from '../ontology/model.ts';
import type { Summary } from '../ontology/edit.ts';
import type { Scope } from '../ontology/scope.ts';

export interface Correcting {
  scope: Scope;
  /** Unique to this change. */
  id: string;
  nowMs: number;
}

export interface Correction {
  summary: Summary;
  /** Alters a draft of the scope's ontology. */
  change(this: void, draft: Ontology): void;
}

export type Corrections<Kinds extends Change['kind']> = {
  [Kind in Kinds]: (change: ChangeOf<Kind>, correcting: Correcting) => Correction;
};

export function summarise(scope: Scope, text: string, ...about: [ObjectType, string[]][]): Summary {
  return {
    text,
    sources: about.flatMap(([type]) => sourcesOf(type)),
    fields: about.flatMap(([type, properties]) =>
      properties.flatMap((id) => scope.fields(type, id)),
    ),
  };
}

export function typeIn(draft: Ontology, { id }: ObjectType): ObjectType {
  return present(draft.types[id]);
}

export function propertyIn(draft: Ontology, type: ObjectType, id: string): Property {
  return present(typeIn(draft, type).properties[id]);
}
