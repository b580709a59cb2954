import type { Step } from '../../contract/action.ts';
import type { Catalog } from '../../contract/catalog.ts';
import type { Operation } from '../../contract/operation.ts';
import type { Policy } from '../../contract/policy.ts';
import { holdsAny } from '../../formats/role-rules.ts';
import { isWithin } from '../gate/paths.ts';
import type { Objection, Principal } from './decision.ts';

export function unknownOperation(name: string): Objection {
  const hint = name.startsWith('tool.')
    ? ' An outside tool needs to be reviewed by an admin first.'
    : '';
  return { rule: 'unknown_operation', message: `There is no operation "${name}".${hint}` };
}

export function suspendedMessage(name: string): string {
  return `${name} is suspended, because its definition changed. An admin must review it again.`;
}

/** Whether the principal may use an operation at all, whatever its input. */
export function checkRights(
  name: string,
  principal: Principal,
  catalog: Catalog,
  asStepOf?: Operation,
): Objection | undefined {
  const operation = catalog.get(name);
  if (!operation) return unknownOperation(name);
  if ((principal.kind === 'recovery') !== (operation.recovery === true)) {
    const message = 'The recovery code is for the recovery operations, and they take nothing else.';
    return { rule: 'recovery_only', message };
  }
  if (principal.kind === 'recovery') return undefined;
  if (operation.outside?.suspended) return { rule: 'suspended', message: suspendedMessage(name) };
  if (principal.kind === 'agent') {
    if (!operation.scope) return { rule: 'people_only', message: `${name} is for people only.` };
    // The scope to run a saved workflow stands for the scopes of its steps.
    const scope = asStepOf?.scope === 'workflow_runner' ? asStepOf.scope : operation.scope;
    if (scope !== 'any' && !principal.session?.scopes.includes(scope)) {
      return { rule: 'scope', message: `${name} needs the ${scope} scope, which this key lacks.` };
    }
  }
  if (holdsAny(principal.roles, operation.roles)) return undefined;
  return {
    rule: 'role',
    message: `${name} needs one of the roles: ${operation.roles.join(', ')}.`,
  };
}

/** A key reaches its own knowledgebase and the intake folders, and nothing else. */
export function checkReach(
  { input }: Step,
  operation: Operation,
  kb: string,
  { intakeFolders }: Policy,
): Objection | undefined {
  // An outside tool's arguments are its own, even one that is called `kb`.
  if (operation.outside) return undefined;
  if (input.kb !== kb && (input.kb !== undefined || operation.system === 'knowledge')) {
    return { rule: 'other_knowledgebase', message: `This key is only for "${kb}".` };
  }
  for (const key of operation.paths ?? []) {
    const file = input[key];
    if (file === undefined) continue;
    if (typeof file === 'string' && intakeFolders.some((at) => isWithin(at, file))) continue;
    const message = "An agent may only use files in an intake folder that an admin's policy names.";
    return { rule: 'intake_folder', message };
  }
  return undefined;
}
