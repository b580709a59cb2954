import type { OperationName } from '../../contract/catalog.ts';
import type { Operation } from '../../contract/operation.ts';
import type { Condition } from '../../contract/policy.ts';
import type { Effect } from '../../contract/world.ts';
import { effectsOf } from '../../formats/tool-operations.ts';

/** Effects that a call has when its input meets every condition. */
export interface Declaration {
  effects: Effect[];
  when?: Condition[];
}

const present = (argument: string): Condition => ({ argument, is: 'present' });
const absent = (argument: string): Condition => ({ argument, is: 'absent' });
const isTrue = (argument: string): Condition => ({ argument, is: 'one_of', values: [true] });

const HARMLESS: Declaration[] = [];
const DATA: Declaration[] = [{ effects: ['reads_restricted', 'reads_untrusted'] }];
const DRAFT: Declaration[] = [{ effects: ['writes_draft'] }];
const LIVE: Declaration[] = [{ effects: ['changes_live'] }];
const RIGHTS: Declaration[] = [{ effects: ['changes_live', 'widens_rights'] }];
const OUTSIDE: Declaration[] = [{ effects: ['reads_restricted', 'writes_outside'] }];

/**
 * What each operation really does. It is written apart from the catalog, and never from a tier or
 * an `escalate`, so that a mistake there shows as a violation. Some operations for people are here
 * too, in case one is ever opened to agents.
 */
const DECLARED: Partial<Record<OperationName, Declaration[]>> = {
  'kb.describe': HARMLESS,
  'source.list': HARMLESS,
  'ontology.get': HARMLESS,
  'ontology.suggest': HARMLESS,
  'ontology.history': HARMLESS,
  'branch.list': HARMLESS,
  'branch.diff': HARMLESS,
  'session.current': HARMLESS,
  'connector.tools': HARMLESS,
  'preapproval.request': HARMLESS,
  'ontology.query': DATA,
  'ontology.resolve': DATA,
  'ontology.profile': DATA,
  'branch.create': DRAFT,
  'branch.discard': DRAFT,
  'assistant.save': DRAFT,
  'ontology.correct': [...DRAFT, { effects: ['changes_live'], when: [absent('branch')] }],
  'monitor.list': HARMLESS,
  'monitor.save': [...DRAFT, { effects: ['changes_live'], when: [isTrue('enabled')] }],
  'monitor.delete': [...DRAFT, { effects: ['changes_live'], when: [isTrue('enabled')] }],
  'monitor.enable': LIVE,
  'monitor.disable': LIVE,
  'dashboard.list': HARMLESS,
  'dashboard.save': [...DRAFT, { effects: ['changes_live'], when: [isTrue('published')] }],
  'dashboard.delete': [...DRAFT, { effects: ['changes_live'], when: [isTrue('published')] }],
  'dashboard.publish': LIVE,
  'dashboard.unpublish': LIVE,
  'workflow.list': HARMLESS,
  'workflow.save': DRAFT,
  'workflow.delete': DRAFT,
  'definitions.import': LIVE,
  'definitions.export': OUTSIDE,
  'extraction.status': HARMLESS,
  'extraction.enable': LIVE,
  'extraction.start': LIVE,
  'branch.promote': LIVE,
  'source.withdraw': LIVE,
  'action.undo': RIGHTS,
  'source.import': [
    ...LIVE,
    ...['readers', 'trusted', 'columns', 'files'].map((labels): Declaration => ({
      effects: ['widens_rights'],
      when: [present(labels)],
    })),
  ],
  'approval.approve': RIGHTS,
  'preapproval.grant': RIGHTS,
  'session.open': RIGHTS,
  'key.create': RIGHTS,
  'ontology.export': OUTSIDE,
  'workspace.backup': OUTSIDE,
};

const declared = new Map<string, Declaration[]>(Object.entries(DECLARED));

/** Where the table is silent, only what can be assumed without making an operation look safer. */
export function declarationsOf(name: string, operation: Operation): Declaration[] | undefined {
  const { outside, tier } = operation;
  if (outside) return [{ effects: effectsOf({ ...outside, tier }) }];
  const own = declared.get(name);
  if (operation.administration) return [...RIGHTS, ...(own ?? [])];
  if (operation.data?.length && (own || operation.kind === 'read')) {
    return [...DATA, ...(own ?? [])];
  }
  // A plan does what its steps do, and each of those is declared by itself.
  return operation.kind === 'plan' ? HARMLESS : own;
}
