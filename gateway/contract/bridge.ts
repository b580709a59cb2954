import { z } from 'zod';
import { type Action, proposal } from './action.ts';
import type { ErrorBody, Refusal } from './errors.ts';
import { GATE_LIMITS } from './limits.ts';
import type { Locks } from './locks.ts';
import { filePath, id, nothing, plainName } from './names.ts';
import type { Notice } from './notice.ts';
import { loginInput, newcomer } from './operations/identity.ts';
import { preset } from './policy.ts';
import { profileChoice, type Profile } from './profile.ts';

const fileDialog = z.strictObject({
  title: z.string(),
  suggestedName: z.string().optional(),
  filters: z
    .array(z.strictObject({ name: z.string(), extensions: z.array(z.string()) }))
    .optional(),
});

/** All that the sandboxed page may ask of the main process. No credential crosses back to it. */
export const windowRequests = {
  state: nothing,
  /** Tries again to open a workspace that was unavailable. */
  reopen: nothing,
  supplied: nothing,
  readProfile: profileChoice,
  setUp: z.strictObject({
    admin: newcomer,
    approver: newcomer.optional(),
    preset: preset.optional(),
    profile: profileChoice.optional(),
  }),
  restore: loginInput.extend({ backup: filePath }),
  recover: z.strictObject({ recoveryCode: z.string().max(200), proposal }),
  signIn: loginInput,
  signOut: nothing,
  lock: nothing,
  /** A second person, who decides cards at this window without taking it over. */
  signInGuest: loginInput,
  signOutGuest: nothing,
  submit: z.strictObject({ proposal, asGuest: z.boolean().optional() }),
  action: z.strictObject({
    id,
    waitSeconds: z.int().min(0).max(GATE_LIMITS.waitSeconds).optional(),
    asGuest: z.boolean().optional(),
  }),
  pick: fileDialog.extend({ kind: z.enum(['file', 'files', 'folder', 'new']) }),
  save: fileDialog.extend({
    suggestedName: plainName,
    text: z.string(),
    encoding: z.literal('base64').optional(),
  }),
};

export type WindowRequest = keyof typeof windowRequests;
export type RequestInput<Name extends WindowRequest> = z.input<(typeof windowRequests)[Name]>;

export interface WindowState {
  phase: 'no_workspace' | 'unavailable' | 'signed_out' | 'locked' | 'signed_in';
  home: string;
  /** Who is signed in, or whose window is locked. */
  user?: string;
  guest?: string;
  /** The sign-in ended because the process that owned the workspace did. */
  ownerLost?: boolean;
  /** Why the workspace is unavailable. */
  error?: ErrorBody;
  /** Before set-up: what this machine locks off, whichever preset is chosen. */
  locks?: Locks;
}

export interface WindowAnswers {
  state: WindowState;
  /** What came with this installation. */
  supplied: {
    model?: { path: string; isStarter: boolean };
    /** How another program starts this installation's CLI. */
    cli: { command: string; args: string[] };
    sample: { kb: string; folder: string; requests: readonly string[] };
  };
  readProfile: Profile;
  setUp: { recoveryCode: string; fingerprint: string };
  reopen: void;
  restore: void;
  recover: Action;
  signIn: void;
  signOut: void;
  lock: void;
  signInGuest: void;
  signOutGuest: void;
  submit: Action;
  action: Action;
  /** Empty when the person cancelled. */
  pick: string[];
  /** Where it was saved, unless the person cancelled. */
  save: string | undefined;
}

export type RequestHandlers = {
  [Name in WindowRequest]: (
    input: z.output<(typeof windowRequests)[Name]>,
  ) => WindowAnswers[Name] | Promise<WindowAnswers[Name]>;
};

/** What the native menu, its shortcuts and a notification can ask the page to do. */
export type MenuCommand =
  | 'palette'
  | 'drawer'
  | 'import_files'
  | 'import_folder'
  | 'stop'
  | 'knowledge'
  | 'inbox'
  | 'history'
  | 'sessions'
  | 'audit'
  | 'verify';

export type WindowEvent =
  Notice | { type: 'window'; state: WindowState } | { type: 'command'; command: MenuCommand };

export interface Bridge {
  request<Name extends WindowRequest>(
    name: Name,
    input: RequestInput<Name>,
  ): Promise<{ value: WindowAnswers[Name] } | Refusal>;
  subscribe(listener: (event: WindowEvent) => void): () => void;
  /** The path of a file that was dropped on the window. */
  pathOf(file: File): string;
}
