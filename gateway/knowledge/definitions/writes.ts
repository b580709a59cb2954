import type { DiffEntry } from '../../contract/action.ts';
import { SallyportError } from '../../contract/errors.ts';
import type { Json } from '../../contract/json.ts';
import { SAVED_LIMITS } from '../../contract/limits.ts';
import { agentActor, foldName } from '../../contract/names.ts';
import { quoteValue, type ShowValue } from '../../formats/query-wording.ts';
import type { Outcome, WriteContext } from '../handler.ts';
import type { Scope } from '../ontology/scope.ts';
import type { Kind } from './kind.ts';
import {
  findVisible,
  openPart,
  pinPart,
  savedOf,
  savedScope,
  sourcesOfPart,
  visibleParts,
  working,
} from './parts.ts';
import { findRevision, makeCurrent, type Saved } from './saved.ts';

type Written = Outcome<{ name: string }>;
/** It names revisions and quotes none, so a purge has one place to erase. */
type Memo = { id: string; was: string | null; now: string | null };
type Pair<Spec> = [was: Saved<Spec> | undefined, now: Saved<Spec> | undefined];

export interface Definition<Spec> {
  name: string;
  description?: string;
  specs: Spec[];
}

function linesOf<Spec>(scope: Scope, kind: Kind<Spec>, saved: Saved<Spec>, show: ShowValue) {
  const specs = saved.parts.map((part) => openPart(scope, kind, part).spec);
  const state = kind.live ? (saved.isLive ? kind.live.state : 'draft') : 'saved';
  return new Map<string, string | undefined>([
    [`The ${kind.noun} ${saved.name}`, state],
    [`Description of ${saved.name}`, saved.description],
    ...Object.entries(kind.describe(specs, show)).map(
      ([subject, text]) => [`${subject} of ${saved.name}`, text] as const,
    ),
  ]);
}

/** Values go in samples alone, which agents and those outside a source's groups are not shown. */
function diffOf<Spec>(scope: Scope, kind: Kind<Spec>, [was, now]: Pair<Spec>): DiffEntry[] {
  const sides = (show: ShowValue) =>
    [was, now].map((side) => side && linesOf(scope, kind, side, show));
  const [[fullWas, fullNow], [bareWas, bareNow]] = [sides(quoteValue), sides(() => '…')];
  // Whoever makes it live must see all of it, and not only what differs from the draft.
  const goesLive = now?.isLive && !was?.isLive;
  const subjects = new Set([...(fullNow?.keys() ?? []), ...(fullWas?.keys() ?? [])]);
  return [...subjects].flatMap((subject) => {
    const full = { before: fullWas?.get(subject) ?? null, after: fullNow?.get(subject) ?? null };
    const bare = { before: bareWas?.get(subject) ?? null, after: bareNow?.get(subject) ?? null };
    if (full.before === full.after) {
      if (!goesLive || full.after === null) return [];
      full.before = bare.before = null;
    }
    const hasValues = full.before !== bare.before || full.after !== bare.after;
    return { subject, ...bare, ...(hasValues && { samples: [{ object: 'In full', ...full }] }) };
  });
}

function verbFor({ live }: Kind, [was, now]: Pair<unknown>): string {
  if (!now) return 'Delete the';
  if (live && now.isLive) return was?.isLive ? `Edit the ${live.state}` : `${live.on} the`;
  if (live && was?.isLive) return `${live.off} the`;
  return live ? 'Save the draft' : 'Save the';
}

function replace<Spec>(context: WriteContext, kind: Kind<Spec>, named: Saved, pair: Pair<Spec>) {
  const [was, now] = pair;
  const scope = savedScope(context);
  makeCurrent(context.store, named.id, now);
  const consequence = kind.follow?.(context, was, now);
  const sentences = [`${verbFor(kind, pair)} ${kind.noun} "${named.name}".`, consequence?.sentence];
  const description = sentences.filter(Boolean).join(' ');
  const parts = pair.flatMap((side) => side?.parts ?? []);
  const memo: Memo = { id: named.id, was: was?.revision ?? null, now: now?.revision ?? null };
  return {
    result: { name: named.name },
    memo,
    basis: () => [
      description,
      memo.was,
      now?.parts.map(({ pins }) => pins) ?? null,
      consequence?.basis ?? null,
    ],
    card: () => ({
      description,
      diff: [...diffOf(scope, kind, pair), ...(consequence?.diff ?? [])],
      warnings: consequence?.warnings,
      sources: parts.flatMap((part) => sourcesOfPart(scope, part)),
      changedIds: [named.id],
    }),
  } satisfies Written;
}

function assertMayChange<Spec>(scope: Scope, kind: Kind<Spec>, saved: Saved<Spec>): void {
  const subject = `The ${kind.noun} "${saved.name}"`;
  if (visibleParts(scope, kind, saved).length < saved.parts.length) {
    throw new SallyportError(
      'denied',
      `${subject} uses data that you may not read. Ask a person who may, or choose another name.`,
    );
  }
  // With no live state to guard it, a workflow that a person trusts could be swapped unseen.
  if (!kind.live && scope.view.agent && !saved.author.startsWith(agentActor(''))) {
    throw new SallyportError('denied', `${subject} was saved by a person. Choose another name.`);
  }
}

/** The gate took its tier from the input. So an input that does not say "live" must touch nothing live. */
function assertTier({ noun, live }: Kind, was: Saved | undefined, isLiveCall: boolean): void {
  if (!was?.isLive || isLiveCall || !live) return;
  throw new SallyportError(
    'conflict',
    `The ${noun} "${was.name}" is ${live.state}, so changing it needs approval. ` +
      `Send this again with "${live.state}": true, or use another name for a draft.`,
  );
}

function assertRoomFor({ store }: WriteContext, kind: Kind, name: string): void {
  const all = savedOf(store, kind);
  if (all.some((other) => foldName(other.name) === foldName(name))) {
    throw new SallyportError(
      'conflict',
      `A ${kind.noun} has a name too like "${name}". Choose another.`,
    );
  }
  if (all.length < SAVED_LIMITS.ofEachKind) return;
  throw new SallyportError(
    'too_large',
    `A knowledgebase holds ${SAVED_LIMITS.ofEachKind} ${kind.noun}s at most. Delete one first.`,
  );
}

function stamped({ stepId, call }: WriteContext) {
  return { revision: stepId, author: call.requester, savedMs: call.nowMs };
}

function changeable<Spec>(context: WriteContext, kind: Kind<Spec>, name: string) {
  const scope = savedScope(context);
  const found = findVisible(scope, kind, name);
  assertMayChange(scope, kind, found.saved);
  return found;
}

/** Every write to one kind of definition. */
export function writesOf<Spec>(kind: Kind<Spec>) {
  return {
    save(context: WriteContext, { name, description, specs }: Definition<Spec>, isLive = false) {
      const scope = savedScope(context);
      const was = savedOf(context.store, kind).find((saved) => saved.name === name);
      if (was) assertMayChange(scope, kind, was);
      else assertRoomFor(context, kind, name);
      assertTier(kind, was, isLive);
      const parts = specs.map((spec) => pinPart(scope, kind, spec, context.call.nowMs));
      const id = was?.id ?? context.stepId;
      const now = { id, noun: kind.noun, name, description, isLive, parts, ...stamped(context) };
      return replace(context, kind, now, [was, now]);
    },

    setLive(context: WriteContext, name: string, isLive: boolean) {
      const { saved: was, parts } = changeable(context, kind, name);
      if (was.isLive === isLive) {
        const state = isLive ? kind.live?.state : 'a draft';
        throw new SallyportError('conflict', `The ${kind.noun} "${name}" is already ${state}.`);
      }
      if (isLive) for (const part of parts) working(was, part);
      return replace(context, kind, was, [was, { ...was, isLive, revision: context.stepId }]);
    },

    remove(context: WriteContext, name: string, isLiveCall = false) {
      const { saved: was } = changeable(context, kind, name);
      assertTier(kind, was, isLiveCall);
      return replace(context, kind, was, [was, undefined]);
    },

    undo(this: void, stored: Json, context: WriteContext): Written {
      const memo = stored as Memo;
      const current = savedOf(context.store, kind).find(({ id }) => id === memo.id);
      const found = memo.was === null ? undefined : findRevision(context.store, memo.was);
      const earlier = found as Saved<Spec> | undefined;
      const named = current ?? earlier;
      if (!named || (memo.was !== null && !earlier)) {
        throw new SallyportError(
          'conflict',
          'This cannot be undone, as its source has been purged.',
        );
      }
      if ((current?.revision ?? null) !== memo.now) {
        throw new SallyportError(
          'conflict',
          `The ${kind.noun} has been changed since. Undo the later changes first.`,
        );
      }
      for (const side of [current, earlier])
        if (side) assertMayChange(savedScope(context), kind, side);
      if (!current) assertRoomFor(context, kind, named.name);
      return replace(context, kind, named, [current, earlier]);
    },
  };
}
