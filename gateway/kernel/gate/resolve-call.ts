import path from 'node:path';
import { z } from 'zod';
import { step as stepSchema, type Step } from '../../contract/action.ts';
import { parseInput, SallyportError } from '../../contract/errors.ts';
import { isJsonObject, type JsonObject } from '../../contract/json.ts';
import { GATE_LIMITS } from '../../contract/limits.ts';
import type { Operation, System, Tier } from '../../contract/operation.ts';
import type { Core } from '../core.ts';
import { actuatorCall } from '../dispatch/actuator-call.ts';
import { requesterName, type Identity } from '../identity/identify.ts';
import { decide } from '../policy/decide.ts';
import type { Proposed, ProposedStep } from '../policy/decision.ts';
import { policyInForce, principalOf } from '../policy/judge.ts';
import { maySee } from '../approval/present.ts';
import { compiled } from './compiled.ts';
import { realPathOutside } from './paths.ts';
import type { ScreenedProposal } from './screen-proposal.ts';

const UNDO = 'action.undo';

/** The parsed call: what is decided, frozen and run. It holds handles in place of secrets. */
export interface Frozen extends Omit<Proposed, 'objectsTouched'> {
  system: System;
  reason?: string;
}

export interface ResolvedCall {
  operation: Operation;
  frozen: Frozen;
  kb: string | undefined;
  /** By handle. */
  secrets: Map<string, string>;
}

interface Resolving {
  core: Core;
  identity: Identity;
  actionId: string;
  secrets: Map<string, string>;
}

const planSteps = z.array(stepSchema).min(1).max(GATE_LIMITS.planSteps);

export function operationNamed({ catalog }: Pick<Core, 'catalog'>, name: string): Operation {
  const operation = catalog.get(name);
  if (operation) return operation;
  throw new SallyportError('denied', `There is no operation "${name}".`);
}

function parseStep({ core, identity, actionId, secrets }: Resolving, step: Step): Step {
  const operation = operationNamed(core, step.operation);
  const input = parseInput(compiled(operation.input), step.input, `The input of ${step.operation}`);
  if (!isJsonObject(input)) throw new TypeError(`${step.operation} must take an object.`);
  for (const key of operation.paths ?? []) {
    const file = input[key];
    if (typeof file !== 'string') continue;
    const real = realPathOutside(core.home, file);
    // A person's link keeps its name. An agent's path must really lie in an intake folder.
    input[key] = identity.kind === 'agent' ? real : path.resolve(file);
  }
  for (const key of operation.secrets ?? []) {
    const secret = input[key];
    if (typeof secret !== 'string') continue;
    input[key] = `vault:${actionId}:${secrets.size}`;
    secrets.set(input[key], secret);
  }
  return { operation: step.operation, input };
}

/** Puts the secrets back, for the handler alone. */
export function withSecrets(core: Core, step: Step, secret: (handle: string) => string): Step {
  const keys = core.catalog.get(step.operation)?.secrets;
  if (!keys) return step;
  const input: JsonObject = { ...step.input };
  for (const key of keys) if (typeof input[key] === 'string') input[key] = secret(input[key]);
  return { operation: step.operation, input };
}

export function undoneId({ operation, input }: Step): string | undefined {
  return operation === UNDO && typeof input.id === 'string' ? input.id : undefined;
}

export function undoable(core: Core, id: string) {
  const { status, frozen, manifest, kb } = core.actions.required(id);
  if (status !== 'executed' || !frozen) {
    throw new SallyportError('conflict', `${id} is ${status}, so it has nothing to undo.`);
  }
  const operations = frozen.steps.map(({ operation }) => operation);
  const final = operations.find((name) => !core.catalog.get(name)?.reversible);
  if (final !== undefined) throw new SallyportError('conflict', `${final} cannot be undone.`);
  return { system: frozen.system, kb, operations, manifest };
}

/** An undo goes to the system and the knowledgebase of the action that it takes back. */
function route({ core, identity }: Resolving, step: Step): { step: ProposedStep; system: System } {
  const id = undoneId(step);
  if (id === undefined) return { step, system: operationNamed(core, step.operation).system };
  core.actions.required(id, (record) => maySee(identity, record));
  const { system, kb, operations } = undoable(core, id);
  return { system, step: { operation: UNDO, input: { id, kb }, undoes: operations } };
}

async function listedSteps(resolving: Resolving, call: Step, { system }: Operation) {
  if (system === 'workspace') return call.input.steps;
  const { core, identity, actionId } = resolving;
  // The actuator's answer, even an error, is not for someone who may not make this call.
  const principal = principalOf(core, identity);
  const decision = decide({ call, steps: [] }, principal, policyInForce(core), core.catalog);
  if (decision.verdict === 'deny') throw new SallyportError(decision.code, decision.message);
  const request = { id: actionId, kb: kbOf(call), requester: requesterName(identity) };
  const asker = await actuatorCall(core, request, identity.user, identity.kind === 'agent');
  return (await core.actuators[system].read(call, asker)).result.steps;
}

/** A later step's preview would answer questions about a file that no person has labelled yet. */
function checkImportsComeLast(core: Core, steps: Step[]): void {
  const readsFiles = steps.map(
    ({ operation }) => operationNamed(core, operation).paths !== undefined,
  );
  if (!readsFiles.includes(true) || !readsFiles.includes(false, readsFiles.indexOf(true))) return;
  throw new SallyportError(
    'denied',
    "In an agent's plan, imports come last. Change their data once they are approved.",
  );
}

async function expandPlan(resolving: Resolving, call: Step, operation: Operation) {
  const listed = parseInput(planSteps, await listedSteps(resolving, call, operation), 'The plan');
  const routed = listed.map((step, index) => {
    const { kind, scope } = operationNamed(resolving.core, step.operation);
    if (resolving.identity.kind === 'agent' && !scope) {
      throw new SallyportError('denied', `${step.operation} is for people only.`);
    }
    const found = kind === 'write' ? route(resolving, parseStep(resolving, step)) : undefined;
    if (found?.system === 'knowledge') return found.step;
    const problem = `step ${index + 1} is ${step.operation}`;
    throw new SallyportError(
      'invalid_input',
      `A plan holds writes to a knowledgebase; ${problem}.`,
    );
  });
  if (resolving.identity.kind === 'agent') checkImportsComeLast(resolving.core, routed);
  if (new Set(routed.map(kbOf)).size === 1) return routed;
  throw new SallyportError('invalid_input', "A plan's steps must all be on one knowledgebase.");
}

function kbOf({ input }: Step): string | undefined {
  return typeof input.kb === 'string' ? input.kb : undefined;
}

function claimedTier(claims: JsonObject | undefined): Tier | undefined {
  const said = [claims?.tier, claims?.risk].map((claim) =>
    JSON.stringify(claim ?? '').toLowerCase(),
  );
  return said.some((claim) => /^"?(3|high|critical)"?$/.test(claim)) ? 3 : undefined;
}

export async function resolveCall(
  core: Core,
  identity: Identity,
  actionId: string,
  proposal: ScreenedProposal,
): Promise<ResolvedCall> {
  const resolving = { core, identity, actionId, secrets: new Map<string, string>() };
  const operation = operationNamed(core, proposal.operation);
  const call = parseStep(resolving, proposal);
  const single = operation.kind === 'plan' ? undefined : route(resolving, call);
  const steps = single ? [single.step] : await expandPlan(resolving, call, operation);
  const frozen: Frozen = {
    call,
    steps,
    system: single?.system ?? 'knowledge',
    claimedTier: claimedTier(proposal.claims),
    reason: proposal.reason,
  };
  const kb = operation.outside ? undefined : steps[0] && kbOf(steps[0]);
  return { operation, frozen, kb, secrets: resolving.secrets };
}
