import type { EventOf } from '../../contract/event.ts';
import { isJsonObject, type JsonObject } from '../../contract/json.ts';
import { RECOVERY_ACTOR } from '../../contract/names.ts';
import { digestOf } from '../../formats/digest.ts';
import type { NamedEvent } from '../../formats/evidence-files.ts';
import { releaseIn } from '../../formats/exposure.ts';
import { counted } from '../../formats/wording.ts';
import { failAt, passed, type Check } from '../checks.ts';
import { followActions, type Rules } from './actions.ts';
import { noteOn } from './notes.ts';
import { followPeople, isHandover, type SessionState } from './people.ts';
import { checkFirstPolicy, foundingProfile } from './profile.ts';
import type { Streak } from './streaks.ts';

/** Checks that events could have happened as they say. With `beginsLate`, earlier ones are left out. */
export function followStory(workspace: string, beginsLate: boolean) {
  const rules: Rules = {};
  const people = followPeople(beginsLate);
  const actions = followActions(workspace, people, rules, beginsLate);
  const notes: string[] = [];
  let calls = 0;
  let restoredAt: number | undefined;
  let profile: ReturnType<typeof foundingProfile>;
  let policyNow: JsonObject | undefined;

  function checkCall(event: EventOf<'call'>, session: SessionState | undefined): void {
    const { seq, verdict, kind } = event;
    calls += 1;
    if (event.policy !== rules.policy?.hash) failAt('rules', seq, 'names a policy not in force.');
    if (event.catalog !== rules.catalog) failAt('rules', seq, 'names a catalog not in force.');
    if (verdict === 'deny') {
      if (event.release) failAt('rules', seq, 'was denied, and yet released data.');
      return;
    }
    if (!event.commitments?.input) failAt('rules', seq, 'does not commit to its input.');
    if (session?.closed) failAt('principals', seq, 'was let through after its session closed.');
    if (session && kind === 'act') failAt('principals', seq, 'lets an agent act as a person.');
    if (kind !== 'read' && !event.dryRun)
      actions.begin(event, session ? session.owner : event.actor);
  }

  /** The few changes to users that no card stands behind. */
  function isExcused(event: EventOf<'user.set'>): boolean {
    const before = people.users.get(event.user);
    switch (event.by) {
      case 'init':
        return people.users.size === 0;
      case 'setup':
        return people.users.size === 1 && calls === 0;
      case 'recovery':
        return event.actor === RECOVERY_ACTOR;
      case 'disabling':
        return (
          event.disabled &&
          event.publicKey === before?.publicKey &&
          event.provisional === before.provisional
        );
      case 'owner':
        return before !== undefined && isHandover(workspace, before, event);
      default:
        return false;
    }
  }

  function checkAdministration({ event, names }: NamedEvent): void {
    if (event.type === 'epoch.opened') restoredAt = event.seq;
    // A restore keeps self-approval off, if it was off in the log that it replaces.
    if (event.type === 'policy.set' && event.seq - 1 === restoredAt) {
      if (digestOf(names?.policy ?? null) === digestOf({ ...policyNow, selfApproval: false }))
        return;
    }
    const needsCard =
      event.type === 'key.rotated' ||
      (event.type === 'user.set' && !isExcused(event)) ||
      (event.type === 'policy.set' && rules.policy !== undefined);
    if (needsCard && !actions.isRunningApproved(event)) {
      failAt('approvals', event.seq, 'changes users, policy or keys with no approved card.');
    }
  }

  /** For a lasting event whose surroundings are not in the file. */
  function learn(named: NamedEvent): void {
    const { event, names } = named;
    people.learn(named);
    if (event.type === 'workspace.created') {
      profile = foundingProfile(event, names?.profile);
      if (profile) notes.push(`Event ${event.seq}: ${profile.note}`);
    }
    if (event.type === 'catalog.set') rules.catalog = event.hash;
    if (event.type === 'policy.set') {
      const { policy, salt } = names ?? {};
      const agrees = isJsonObject(policy) && policy.selfApproval === event.selfApproval;
      if (!agrees || digestOf({ policy, salt }) !== event.hash) {
        failAt('rules', event.seq, 'does not match the policy that is disclosed beside it.');
      }
      if (profile && event.revision === 1) checkFirstPolicy(event.seq, profile, policy);
      rules.policy = event;
      policyNow = policy;
    }
    const note = noteOn(event, people.names, rules.locked);
    if (event.type === 'locks.set') rules.locked = event.locked;
    if (note) notes.push(`Event ${event.seq}: ${note}`);
  }

  function follow(named: NamedEvent): void {
    const { event } = named;
    const session = people.check(event);
    if (releaseIn(event) && !event.commitments?.released) {
      failAt('rules', event.seq, 'does not commit to the bytes that it released.');
    }
    if (event.type === 'call') return checkCall(event, session);
    actions.follow(event);
    checkAdministration(named);
    learn(named);
  }

  function followStreak({ event, repeats }: Streak): void {
    follow({ event });
    calls += repeats;
    const session = people.sessions.get(event.session);
    if (session) session.next += repeats;
  }

  function checks(): Check[] {
    const { approvals, preApproved, outcomes } = actions.counts;
    const signed = `${counted(approvals, 'approval')} signed with the key of a person who may approve`;
    const underGrants = `, and ${counted(preApproved, 'run')} under signed pre-approvals`;
    return [
      passed('sequence', `No gap or repeat in ${counted(people.sessions.size, 'session')}.`),
      passed('principals', 'Each is a user, the agent of an open session, or the gateway.'),
      passed('rules', `${counted(calls, 'call')}, each decided under the rules then in force.`),
      passed('approvals', `${signed}${preApproved ? underGrants : ''}.`),
      passed('outcomes', `${counted(outcomes, 'outcome')}. Each run commits to its result.`),
    ];
  }

  function allNotes(): string[] {
    const { selfApprovals, outOfView } = actions.counts;
    const tallies = [
      ['Approved by the same person who asked, as the policy allowed', selfApprovals],
      ['Of unknown outcome, and waiting for a person to settle', actions.inReview()],
      ['Begun before this file’s first events, so checked only in part', outOfView],
    ] as const;
    const present = tallies.filter(([, count]) => count > 0);
    return [
      ...notes,
      ...actions.doubts(),
      ...present.map(([what, count]) => `${what}: ${counted(count, 'action')}.`),
    ];
  }

  return {
    learn,
    follow,
    followStreak,
    checks,
    notes: allNotes,
    users: () => Object.fromEntries(people.names),
  };
}
