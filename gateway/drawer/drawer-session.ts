import type { Assistant, ContextItem, Mode } from '../contract/operations/drawer.ts';
import type { StoredModel } from './registry.ts';

/** An open session of the drawer. Its key exists only here and in the model process. */
export interface DrawerSession {
  id: string;
  key: string;
  kb: string;
  owner: string;
  conversation: string;
  model: StoredModel;
  context: ContextItem[];
  /** As the last message chose them. A turn that follows a decision goes on with these. */
  tools: { mode: Mode; assistant?: Assistant };
  /** The cards that it parked and that are not decided yet. */
  cards: Set<string>;
  /** One for each of its turns that is running or queued. */
  turns: Set<AbortController>;
}
