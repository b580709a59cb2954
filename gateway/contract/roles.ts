import { z } from 'zod';

export const role = z.enum(['admin', 'approver', 'operator', 'auditor']);
export type Role = z.infer<typeof role>;

export const EVERYONE: readonly Role[] = role.options;
export const ADMINS: readonly Role[] = ['admin'];
export const OPERATORS: readonly Role[] = ['admin', 'operator'];
export const APPROVERS: readonly Role[] = ['admin', 'approver'];
export const AUDITORS: readonly Role[] = ['admin', 'auditor'];

/** What a session key may be minted for. There is no scope that commits. */
export const scope = z.enum(['read', 'draft', 'workflow_author', 'workflow_runner']);
export type Scope = z.infer<typeof scope>;
