import type { ShowValue } from '../../formats/query-wording.ts';
import type { Card, WriteContext } from '../handler.ts';
import type { Scope } from '../ontology/scope.ts';
import type { Noun, Saved } from './saved.ts';
import type { Speller } from './speller.ts';

/** What a change to a definition brings about, beside the definition itself. */
export interface Consequence extends Pick<Card, 'diff' | 'warnings'> {
  sentence: string;
  basis: unknown;
}

/** What sets monitors, dashboards and workflows apart. All else about them is written once. */
export interface Kind<Spec = unknown> {
  noun: Noun;
  /** For a kind that can be live. `state` is also the key of the input that says so. */
  live?: { state: string; on: string; off: string };
  respell(speller: Speller, spec: Spec): Spec;
  /** Throws unless the scope's caller could run it. Reads no rows. */
  check(scope: Scope, spec: Spec, nowMs: number): void;
  /** The lines of a card, by subject. */
  describe(specs: Spec[], show: ShowValue): Record<string, string>;
  /** Runs in the transaction that replaces one revision with another. */
  follow?(context: WriteContext, was?: Saved<Spec>, now?: Saved<Spec>): Consequence | undefined;
}
