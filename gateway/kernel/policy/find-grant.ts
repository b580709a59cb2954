import type { Policy } from '../../contract/policy.ts';
import { isGrantable } from '../../formats/grantable.ts';
import { compileConditions } from './conditions.ts';
import type { Finding, Grant, Passage, Principal } from './decision.ts';

export function arePreApprovalsOn({ preApprovals, selfApproval }: Policy): boolean {
  return preApprovals && selfApproval;
}

function coversAll({ commitClass, when, uses = Infinity, used }: Grant, parked: Finding[]) {
  if (used + parked.length > uses) return false;
  const holds = compileConditions(when, 'permit');
  try {
    return parked.every(
      (finding) => finding.commitClass === commitClass && holds(finding.step.input),
    );
  } catch {
    // A condition that cannot be applied covers nothing, so a person decides.
    return false;
  }
}

/** One grant must cover every step that would park, and each of them takes one of its uses. */
export function findGrant(
  parked: Finding[],
  { session }: Principal,
  policy: Policy,
): Passage['grant'] {
  if (!session || session.tainted || !arePreApprovalsOn(policy)) return undefined;
  const isCoverable = ({ mustBeSeen, operation, commitClass }: Finding) =>
    !mustBeSeen && isGrantable(operation, commitClass);
  if (!parked.every(isCoverable)) return undefined;
  const grant = session.grants.find((candidate) => coversAll(candidate, parked));
  return grant && { id: grant.id, uses: parked.length };
}
