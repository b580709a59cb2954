import type { z } from 'zod';
import type { Operation } from './operation.ts';
import { analysisOperations } from './operations/analysis.ts';
import {
  compositeOperations,
  decisionOperations,
  inboxOperations,
  preapprovalOperations,
} from './operations/approvals.ts';
import { connectorOperations } from './operations/connectors.ts';
import { doctorOperations } from './operations/doctor.ts';
import { drawerOperations } from './operations/drawer.ts';
import { evidenceOperations } from './operations/evidence.ts';
import { extensionOperations } from './operations/extensions.ts';
import { sessionOperations, userOperations } from './operations/identity.ts';
import { knowledgeOperations } from './operations/knowledge.ts';
import { listenerOperations } from './operations/listener.ts';
import { backupOperations, controlOperations, policyOperations } from './operations/workspace.ts';

/** Everything that anyone can do. Every transport, tool list and reference derives from this. */
export const operations = {
  ...knowledgeOperations,
  ...compositeOperations,
  ...decisionOperations,
  ...inboxOperations,
  ...preapprovalOperations,
  ...userOperations,
  ...sessionOperations,
  ...policyOperations,
  ...analysisOperations,
  ...controlOperations,
  ...listenerOperations,
  ...backupOperations,
  ...doctorOperations,
  ...connectorOperations,
  ...extensionOperations,
  ...drawerOperations,
  ...evidenceOperations,
} satisfies Record<string, Operation>;

export type OperationName = keyof typeof operations;
export type InputOf<Name extends OperationName> = z.input<(typeof operations)[Name]['input']>;
export type ResultOf<Name extends OperationName> = z.output<(typeof operations)[Name]['result']>;

/** A map, so that a stranger's `constructor` or `__proto__` names nothing. */
export type Catalog = ReadonlyMap<string, Operation>;
export const catalog: Catalog = new Map<string, Operation>(Object.entries(operations));
