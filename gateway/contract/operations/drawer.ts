import { z } from 'zod';
import { actionStatus, step, tier } from '../action.ts';
import { errorBody } from '../errors.ts';
import { jsonObject } from '../json.ts';
import { DRAWER_LIMITS } from '../limits.ts';
import { modelProblem } from '../model-rules.ts';
import { count, digest, filePath, id, instant, note, nothing, plainName } from '../names.ts';
import { draft, inPerson, live, read, type Tier } from '../operation.ts';
import { ADMINS, EVERYONE, OPERATORS } from '../roles.ts';

/** The part of a model that fitted on this machine's GPUs when it was added. */
export const gpuShare = z.strictObject({
  name: z.string().max(500),
  layers: count,
  totalLayers: count,
  memoryBytes: count,
  totalMemoryBytes: count,
});

const model = z.strictObject({
  /** Its name in the registry: the file's name without `.gguf`. */
  name: z.string(),
  path: z.string(),
  sha256: digest,
  sizeBytes: count,
  architecture: z.string(),
  licence: z.string().optional(),
  /** As much of its context as is used. */
  contextTokens: count,
  /** An estimate of the memory that it needs once loaded, beside any GPU's own. */
  memoryBytes: count,
  gpu: gpuShare.optional(),
  creditMultiplier: z.number(),
  default: z.boolean(),
});
export type Model = z.infer<typeof model>;

/** Decides which tools the model is offered. Every mode can query and search. */
export const mode = z.enum(['explore', 'model', 'monitor', 'extract']);
export type Mode = z.infer<typeof mode>;

/** A reviewed tool. Every mode has those that read, and a mode that writes has them all. */
export interface OutsideTool {
  operation: string;
  tier: Tier;
}

/** Something that the person has added to what the model is shown at each turn. */
export const contextItem = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('type'), name: plainName }).describe('In full, with a few rows'),
  z.strictObject({ kind: z.literal('document'), name: plainName }).describe('By name only'),
  z.strictObject({ kind: z.literal('note'), text: note.min(1) }),
]);
export type ContextItem = z.infer<typeof contextItem>;
const contextItems = z.array(contextItem).max(DRAWER_LIMITS.contextItems);

export const assistant = z.strictObject({
  name: plainName,
  instructions: note.min(1),
  mode,
  operations: z.array(plainName).max(100).optional().describe("Only these of the mode's tools"),
});
export type Assistant = z.infer<typeof assistant>;

const credits = z.number().min(0).max(1e9);
const creditLimits = z.strictObject({ sessionCredits: credits, monthlyCredits: credits });
export type CreditLimits = z.infer<typeof creditLimits>;

const turnOutcome = z.enum(['answered', 'parked', 'stopped', 'failed']);
export type TurnOutcome = z.infer<typeof turnOutcome>;

const turnUsage = z.strictObject({
  promptTokens: count,
  generatedTokens: count,
  calls: count,
  credits: z.number(),
  durationMs: count,
});
export type TurnUsage = z.infer<typeof turnUsage>;

/** How much of the model's window a conversation takes up. */
export const windowFill = z.strictObject({ usedTokens: count, contextTokens: count });
export type WindowFill = z.infer<typeof windowFill>;

/** One line of a transcript. Only `plan` and `reply` are the model's words; the gateway writes the rest. */
const transcriptEntry = z.discriminatedUnion('type', [
  /** The person's message. It starts a turn. */
  z.strictObject({ type: z.literal('message'), text: z.string() }),
  /** A card of this conversation was decided. It starts a turn, in which the agent is told. */
  z.strictObject({
    type: z.literal('decision'),
    action: id,
    status: actionStatus,
    error: errorBody.optional(),
  }),
  /** The context set, as the person has just changed it. It is part of no turn. */
  z.strictObject({ type: z.literal('context'), items: contextItems }),
  /** The agent proposes this for the context set. Only the person can add it. */
  z.strictObject({ type: z.literal('context_wanted'), item: contextItem }),
  /** The commands that the model is about to run, one to a line. */
  z.strictObject({ type: z.literal('plan'), text: z.string() }),
  /** All that the model was given for one answer. Written only after `prompts.enable`. */
  z.strictObject({ type: z.literal('prompt'), text: z.string() }),
  /** A call by the model. In a transcript, a write's `status` is the ledger's at that moment. */
  step.extend({
    type: z.literal('call'),
    action: id.optional(),
    /** Absent for a card that retention has since deleted. */
    status: actionStatus.optional(),
    /** Absent for a call that was refused. */
    tier: tier.optional(),
    /** For a card: the gateway's description of it. */
    description: z.string().optional(),
    /** As the model saw it. To see every row, run the same call as yourself. */
    result: jsonObject.optional(),
    error: errorBody.optional(),
  }),
  z.strictObject({ type: z.literal('reply'), text: z.string() }),
  /** Always the last entry of a turn. `parked` means that the card `action` waits for a person. */
  z.strictObject({
    type: z.literal('turn_ended'),
    outcome: turnOutcome,
    action: id.optional(),
    error: errorBody.optional(),
    usage: turnUsage,
    fill: windowFill.optional(),
  }),
]);
export type TranscriptEntry = z.infer<typeof transcriptEntry>;

/** Each transcript entry as it is written, and between them two kinds that are not kept. */
export type DrawerEvent =
  | TranscriptEntry
  | { type: 'status'; status: 'loading' | 'thinking' }
  /** The next piece of a reply. The `reply` entry that follows holds all of it. */
  | { type: 'text'; text: string };

const conversation = z.strictObject({
  id,
  kb: z.string(),
  /** The start of its first message. */
  title: z.string(),
  updatedAt: instant,
  /** Its sessions, oldest first. Each has its own exposure register. */
  sessions: z.array(id),
});
export type Conversation = z.infer<typeof conversation>;

const system = 'workspace';
const modelChange = {
  system,
  roles: ADMINS,
  administration: true,
  commitClass: 'model_change',
} as const;
const named = z.strictObject({ model: plainName });

export const modelOperations = {
  'model.add': live({
    summary: 'Add a local GGUF file to the registry. The first one is the default.',
    ...modelChange,
    reversible: false,
    paths: ['path'],
    input: z.strictObject({
      path: filePath.superRefine((location, context) => {
        const message = modelProblem({ location });
        if (message) context.addIssue({ code: 'custom', message });
      }),
      creditMultiplier: z.number().min(0).max(1000).multipleOf(0.01).default(1),
      contextTokens: z
        .int()
        .min(DRAWER_LIMITS.leastContextTokens)
        .default(DRAWER_LIMITS.contextTokens)
        .describe("The most to use of the model's context"),
    }),
    result: named,
  }),
  'model.list': read({
    summary: 'The models in the registry.',
    system,
    roles: EVERYONE,
    input: nothing,
    result: z.strictObject({
      models: z.array(model),
      /** Whether this machine can run a model with no network and no view of the workspace. */
      sandboxed: z.boolean(),
    }),
  }),
  'model.set_default': live({
    summary: 'Choose the model that the drawer uses unless another is named.',
    ...modelChange,
    reversible: true,
    input: named,
    result: named,
  }),
  'model.revoke': inPerson({
    summary: 'Take a model out of the registry at once, and close the sessions that use it.',
    system,
    roles: ADMINS,
    exempt: true,
    urgent: true,
    input: named,
    result: nothing,
  }),
};

export const usageOperations = {
  'usage.get': read({
    summary: "The credits used this month, or in one session, and the drawer's limits.",
    system,
    roles: EVERYONE,
    input: z.strictObject({ session: id.optional() }),
    result: creditLimits.extend({ usedThisMonth: credits, usedInSession: credits.optional() }),
  }),
  'usage.set_limits': live({
    summary: 'Set the credits that one session, and the workspace in one month, may use.',
    ...modelChange,
    reversible: true,
    input: creditLimits.partial(),
    result: creditLimits,
  }),
};

export const promptOperations = {
  'prompts.status': read({
    summary: "Whether transcripts keep the model's full prompts.",
    system,
    roles: EVERYONE,
    input: nothing,
    result: z.strictObject({ enabled: z.boolean() }),
  }),
  'prompts.enable': live({
    summary: "For debugging, keep the model's full prompts in transcripts.",
    ...modelChange,
    reversible: false,
    input: nothing,
    result: nothing,
  }),
  'prompts.disable': inPerson({
    summary:
      'Stop keeping full prompts, and delete those that were kept, unless under a legal hold.',
    system,
    roles: ADMINS,
    exempt: true,
    input: nothing,
    result: nothing,
  }),
};

const assistantName = z.strictObject({ kb: plainName, name: plainName });

export const assistantOperations = {
  'assistant.save': draft({
    summary: 'Draft an assistant: instructions, a mode and a narrower set of tools.',
    system,
    roles: OPERATORS,
    scope: 'draft',
    commitClass: 'assistant_draft',
    reversible: true,
    input: z.strictObject({ kb: plainName, ...assistant.shape }),
    result: nothing,
  }),
  'assistant.publish': live({
    summary: "Make an assistant's draft the version that the drawer offers.",
    system,
    roles: OPERATORS,
    commitClass: 'assistant_publish',
    reversible: true,
    input: assistantName,
    result: nothing,
  }),
  'assistant.remove': live({
    summary: 'Remove an assistant and its draft.',
    system,
    roles: OPERATORS,
    commitClass: 'assistant_remove',
    reversible: true,
    input: assistantName,
    result: nothing,
  }),
  'assistant.list': read({
    summary: "A knowledgebase's assistants: drafted, published, and brought by extensions.",
    system,
    roles: EVERYONE,
    input: z.strictObject({ kb: plainName }),
    result: z.strictObject({
      drafts: z.array(assistant),
      published: z.array(assistant),
      fromExtensions: z.array(assistant),
    }),
  }),
};

export const conversationOperations = {
  'drawer.open': inPerson({
    summary: 'Start a conversation with the local agent, or continue one of your own.',
    system,
    roles: EVERYONE,
    idempotent: false,
    input: z.strictObject({
      kb: plainName,
      conversation: id.optional(),
      model: plainName.optional(),
    }),
    result: z.strictObject({ conversation: id, session: id, model: z.string() }),
  }),
  'drawer.ask': inPerson({
    summary: 'Start a turn. It returns at once; `drawer` notices follow, up to `turn_ended`.',
    system,
    roles: EVERYONE,
    idempotent: false,
    input: z.strictObject({
      session: id,
      text: z.string().trim().min(1).max(DRAWER_LIMITS.messageChars),
      mode: mode.default('model'),
      assistant: plainName.optional().describe('A published assistant, whose mode is then used'),
    }),
    result: nothing,
  }),
  'drawer.set_context': inPerson({
    summary: 'Choose what the model is shown at each turn, beyond the ontology in brief.',
    system,
    roles: EVERYONE,
    input: z.strictObject({ session: id, items: contextItems }),
    result: nothing,
  }),
  'drawer.stop': inPerson({
    summary: 'End the running turn. Cards that it has parked stay.',
    system,
    roles: EVERYONE,
    exempt: true,
    input: z.strictObject({ session: id }),
    result: nothing,
  }),
  'drawer.list': read({
    summary: 'Your conversations, newest first.',
    system,
    roles: EVERYONE,
    input: z.strictObject({
      kb: plainName.optional(),
      limit: z.int().min(1).max(1000).default(100),
    }),
    result: z.strictObject({ conversations: z.array(conversation) }),
  }),
  'drawer.transcript': read({
    summary: 'What was said and done in a conversation of your own.',
    system,
    roles: EVERYONE,
    input: z.strictObject({ conversation: id }),
    result: z.strictObject({ entries: z.array(transcriptEntry), running: z.boolean() }),
  }),
};

export const drawerOperations = {
  ...modelOperations,
  ...usageOperations,
  ...promptOperations,
  ...assistantOperations,
  ...conversationOperations,
};
