import { SallyportError } from '../contract/errors.ts';
import type { Handlers } from '../contract/handlers.ts';
import { DRAWER_LIMITS } from '../contract/limits.ts';
import { agentActor } from '../contract/names.ts';
import type {
  CreditLimits,
  TurnOutcome,
  TurnUsage,
  usageOperations,
} from '../contract/operations/drawer.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { StoredModel } from './registry.ts';

const ROUNDING = 1e-9;
const GUESSED_SECONDS_PER_GB = 15;

export function creditsPerTurn({ creditMultiplier }: StoredModel): number {
  return DRAWER_LIMITS.creditsPerTurn * creditMultiplier;
}

export type Usage = ReturnType<typeof createUsage>;

export function createUsage({ ledger: { db }, log, clock }: Kernel) {
  const sumWhere = (test: string) =>
    db
      .prepare<[string | number], number>(`SELECT total(credits) FROM turn_usage WHERE ${test}`)
      .pluck();
  const sumOfSession = sumWhere('session = ?');
  const sumSince = sumWhere('at_ms >= ?');
  const meanSeconds = db
    .prepare<[string], number | null>(
      'SELECT avg(duration_ms) / 1000 FROM turn_usage WHERE model = ? AND generated_tokens > 0',
    )
    .pluck();
  const insert = db.prepare('INSERT INTO turn_usage VALUES (?, ?, ?, ?, ?, ?, ?, ?)');
  const selectLimits = db.prepare<[], CreditLimits>(
    'SELECT session_credits AS sessionCredits, monthly_credits AS monthlyCredits FROM credit_limits',
  );
  const updateLimits = db.prepare<CreditLimits>(
    'UPDATE credit_limits SET session_credits = @sessionCredits, monthly_credits = @monthlyCredits',
  );
  const limits = () => selectLimits.get() ?? { sessionCredits: 0, monthlyCredits: 0 };
  const usedIn = (session: string) => sumOfSession.get(session) ?? 0;

  function usedThisMonth(): number {
    const now = new Date(clock.now());
    return sumSince.get(Date.UTC(now.getUTCFullYear(), now.getUTCMonth())) ?? 0;
  }

  function checkMonth(model: StoredModel, turns: number): void {
    const { monthlyCredits } = limits();
    if (usedThisMonth() + turns * creditsPerTurn(model) <= monthlyCredits + ROUNDING) return;
    const message = `This would pass the workspace's cap of ${monthlyCredits} credits for this month. An admin can raise it with usage.set_limits.`;
    throw new SallyportError('budget_exhausted', message);
  }

  const handlers: Handlers<typeof usageOperations> = {
    'usage.get': ({ session }) => ({
      ...limits(),
      usedThisMonth: usedThisMonth(),
      ...(session && { usedInSession: usedIn(session) }),
    }),
    'usage.set_limits': {
      state: limits,
      preview(input) {
        const [before, after] = [limits(), { ...limits(), ...input }];
        const line = (subject: string, key: keyof CreditLimits) => ({
          subject,
          before: String(before[key]),
          after: String(after[key]),
        });
        return {
          description: 'Change the credits that the local agent may use.',
          diff: [
            line('Credits a session', 'sessionCredits'),
            line('Credits a month', 'monthlyCredits'),
          ],
        };
      },
      apply(input) {
        updateLimits.run({ ...limits(), ...input });
        return limits();
      },
      restore: (_, before: CreditLimits) => void updateLimits.run(before),
    },
  };

  return {
    handlers,
    checkMonth,
    /** Throws unless one more turn stays within both limits. */
    checkRoom(session: string, model: StoredModel): void {
      checkMonth(model, 1);
      const { sessionCredits } = limits();
      if (usedIn(session) + creditsPerTurn(model) <= sessionCredits + ROUNDING) return;
      const message = `This session has reached its ceiling of ${sessionCredits} credits. Open the conversation again to go on.`;
      throw new SallyportError('budget_exhausted', message);
    },
    /** The mean of the model's turns on this machine, or before there are any, a guess from its size. */
    secondsPerTurn: ({ sha256, sizeBytes }: StoredModel) =>
      meanSeconds.get(sha256) ?? (sizeBytes / 1e9) * GUESSED_SECONDS_PER_GB,
    /** Inside a commit. */
    record(
      session: string,
      { sha256: model }: StoredModel,
      outcome: TurnOutcome,
      usage: TurnUsage,
    ) {
      const { durationMs, ...counts } = usage;
      const { promptTokens, generatedTokens, calls, credits } = counts;
      insert.run(
        clock.now(),
        session,
        model,
        promptTokens,
        generatedTokens,
        calls,
        durationMs,
        credits,
      );
      log.append({
        event: { type: 'turn.ended', model, outcome, ...counts },
        actor: agentActor(session),
        session,
      });
    },
  };
}
