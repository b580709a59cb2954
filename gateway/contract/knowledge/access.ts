import { EVERYONE, OPERATORS } from '../roles.ts';

export const knowledgeRead = { system: 'knowledge', roles: EVERYONE, scope: 'read' } as const;
export const knowledgeWrite = { system: 'knowledge', roles: OPERATORS, scope: 'draft' } as const;
