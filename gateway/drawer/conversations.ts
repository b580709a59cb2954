import { isPending } from '../contract/action.ts';
import { SallyportError } from '../contract/errors.ts';
import type { Caller, Handlers } from '../contract/handlers.ts';
import type { Turn } from '../contract/model-pipe.ts';
import type { conversationOperations } from '../contract/operations/drawer.ts';
import { OPERATORS, scope } from '../contract/roles.ts';
import { holdsAny } from '../formats/role-rules.ts';
import { checkAgentIsOn } from './agent-switch.ts';
import type { DrawerSession } from './drawer-session.ts';
import { logContext } from './log-context.ts';
import type { Registry } from './registry.ts';
import { runTurn, writeEntry, type TurnParts } from './run-turn.ts';

interface Parts extends TurnParts {
  registry: Registry;
}

/** The drawer's open sessions, and the order of their turns. */
export function createConversations(parts: Parts) {
  const { kernel, host, transcripts, registry } = parts;
  const open = new Map<string, DrawerSession>();

  function ownSession(id: string, { user }: Caller): DrawerSession {
    const session = open.get(id);
    if (session?.owner === user.id) return session;
    throw new SallyportError(
      'not_found',
      `You have no open drawer session ${id}. Open the conversation again.`,
    );
  }

  function stop(session: DrawerSession): void {
    for (const turn of session.turns) turn.abort();
  }

  /** `begin` writes the turn's first entry. If it fails, there is no turn. */
  function queueTurn(session: DrawerSession, begin: () => Promise<Turn['cause']>): void {
    const turn = new AbortController();
    const leave = () => void session.turns.delete(turn);
    session.turns.add(turn);
    host
      .inOrder(async () => runTurn(parts, session, await begin(), turn.signal, leave))
      .then(() => tellDecisions(session), leave);
  }

  function tellDecisions(session: DrawerSession): void {
    if (!open.has(session.id)) return;
    for (const id of session.cards) {
      if (isPending(kernel.statusOf(id))) continue;
      session.cards.delete(id);
      queueTurn(session, async () => {
        // Asked for with the session's key, so that the reason is a recorded release.
        const { status, error } = await kernel.action(session.key, id);
        await writeEntry(parts, session, { type: 'decision', action: id, status, error });
        return { decision: { status, error } };
      });
    }
  }

  function forget(session: DrawerSession): void {
    open.delete(session.id);
    stop(session);
  }

  // What the model remembers may hold what a purge erases.
  kernel.onErase(() => void host.unload());
  kernel.onNotice((notice) => {
    const session = notice.type === 'action' && open.get(notice.session ?? '');
    if (session) tellDecisions(session);
  });
  kernel.sessions.onClosed(({ id }, cause) => {
    const session = open.get(id);
    if (!session) return;
    forget(session);
    if (cause !== 'closed') void host.unload();
  });

  const handlers: Handlers<typeof conversationOperations> = {
    async 'drawer.open'({ kb, conversation: wanted, model: name }, caller) {
      checkAgentIsOn(kernel);
      const owner = caller.user.id;
      const model = registry.named(name);
      await registry.verify(model);
      const continues = wanted && transcripts.own(wanted, owner).sessions.at(-1);
      // Closed first, so that all its taint is there to inherit.
      if (continues) await kernel.sessions.close(continues, 'closed', caller.actor);
      const scopes = holdsAny(caller.user.roles, OPERATORS) ? scope.options : undefined;
      const { id, key } = await kernel.sessions.open(caller, {
        scopes,
        kb,
        kind: 'drawer',
        model,
        continues,
      });
      const earlier = wanted === undefined ? [] : transcripts.entries(wanted);
      const context = earlier.findLast((entry) => entry.type === 'context')?.items ?? [];
      const conversation = await kernel.ledger.commit(() => {
        logContext(kernel, id, caller, [], context);
        const continued = wanted ?? transcripts.create(owner, kb);
        transcripts.addSession(continued, id);
        return continued;
      });
      open.set(id, {
        id,
        key,
        kb,
        owner,
        conversation,
        model,
        context,
        tools: { mode: 'model' },
        cards: new Set(),
        turns: new Set(),
      });
      // It loads while the person types. If it cannot, the first turn says why.
      host.inOrder(async () => open.has(id) && host.load(model)).catch(() => undefined);
      return { conversation, session: id, model: model.name };
    },

    async 'drawer.ask'({ session: id, text, mode, assistant: name }, caller) {
      checkAgentIsOn(kernel);
      const session = ownSession(id, caller);
      if (session.turns.size > 0) {
        throw new SallyportError(
          'conflict',
          'The agent is still at work. Wait for it, or stop it.',
        );
      }
      registry.checkListed(registry.named(session.model.name));
      parts.usage.checkRoom(id, session.model);
      const assistant = name === undefined ? undefined : parts.offered({ kb: session.kb, name });
      session.tools = { mode: assistant?.mode ?? mode, assistant };
      const written = writeEntry(parts, session, { type: 'message', text });
      queueTurn(session, () => written.then(() => ({ message: text })));
      await written;
      return {};
    },

    async 'drawer.set_context'({ session: id, items }, caller) {
      const session = ownSession(id, caller);
      await writeEntry(parts, session, { type: 'context', items }, () =>
        logContext(kernel, id, caller, session.context, items),
      );
      session.context = items;
      return {};
    },

    'drawer.stop'({ session }, caller) {
      stop(ownSession(session, caller));
      return {};
    },

    'drawer.list': ({ kb, limit }, { user }) => ({
      conversations: transcripts.list(user.id, kb, limit),
    }),

    'drawer.transcript'({ conversation }, { user }) {
      const { sessions } = transcripts.own(conversation, user.id);
      const running = sessions.some((id) => (open.get(id)?.turns.size ?? 0) > 0);
      return { entries: transcripts.entries(conversation), running };
    },
  };

  return {
    handlers,
    sessionsOf: (name: string) =>
      [...open.values()].filter(({ model }) => model.name === name).map(({ id }) => id),
    /** Their keys are lost with this process, so the sessions end with it. */
    close: async (): Promise<void> => {
      const closing = [...open.values()];
      closing.forEach(forget);
      await host.unload();
      await Promise.allSettled(closing.map(({ id }) => kernel.sessions.close(id)));
    },
  };
}
