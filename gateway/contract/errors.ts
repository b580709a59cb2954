import { z } from 'zod';

/** Every error code, with the HTTP status that it gets when it refuses a call. */
export const ERROR_STATUS = {
  invalid_input: 400,
  unreadable_file: 400,
  unauthenticated: 401,
  denied: 403,
  stopped: 403,
  agent_disabled: 403,
  not_found: 404,
  conflict: 409,
  self_approval: 409,
  wrong_digest: 409,
  already_decided: 409,
  stale: 409,
  rejected: 409,
  expired: 409,
  cancelled: 409,
  tampered: 409,
  too_large: 413,
  rate_limited: 429,
  budget_exhausted: 429,
  internal: 500,
  outcome_unknown: 500,
  tool_error: 502,
  connector_unavailable: 503,
  model_unavailable: 503,
  ledger_unavailable: 503,
  workspace_locked: 503,
  no_space: 503,
  timeout: 504,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;
export const errorCode = z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]);
export const errorBody = z.strictObject({ code: errorCode, message: z.string() });
export type ErrorBody = z.infer<typeof errorBody>;

/** The one error type. Its message names the cause and says what to do next. */
export class SallyportError extends Error {
  override readonly name = 'SallyportError';
  readonly code: ErrorCode;
  /** Set when the refusal was recorded as an action. */
  readonly actionId: string | undefined;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown; actionId?: string }) {
    super(message, options);
    this.code = code;
    this.actionId = options?.actionId;
  }
}

export function toErrorBody(error: unknown): ErrorBody {
  if (error instanceof SallyportError) return { code: error.code, message: error.message };
  return { code: 'internal', message: error instanceof Error ? error.message : String(error) };
}

/** Why a file operation failed, without the code and the call that Node puts around the words. */
export function fileProblem(cause: unknown): string {
  const { message } = toErrorBody(cause);
  return /^E[A-Z]+: ([^,]+),/.exec(message)?.[1] ?? message.replace(/\.$/, '');
}

export function cannotRead(what: string, cause: unknown): SallyportError {
  const message = `Cannot read ${what}: ${fileProblem(cause)}.`;
  return new SallyportError('unreadable_file', message, { cause });
}

/** A refusal as it crosses HTTP, IPC or a pipe. */
export interface Refusal {
  error: ErrorBody;
  id?: string;
}

export function toRefusal(error: unknown): Refusal {
  const id = error instanceof SallyportError ? error.actionId : undefined;
  return { error: toErrorBody(error), ...(id && { id }) };
}

export function fromRefusal({ error, id }: Refusal): SallyportError {
  return new SallyportError(error.code, error.message, { actionId: id });
}

type Issue = z.core.$ZodIssue;

/** Zod says only "Invalid input" of a union. The form that comes nearest says what to change. */
function nearestIssues(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const isOtherKind = ({ code, path }: Issue) => code === 'invalid_type' && path.length === 0;
  const forms = issue.errors.filter((issues) => !issues.some(isOtherKind));
  const [nearest] = forms.toSorted((a, b) => a.length - b.length);
  if (!nearest) return [issue];
  return nearest.flatMap((each) => nearestIssues({ ...each, path: [...issue.path, ...each.path] }));
}

/** Parses a stranger's value, or throws `invalid_input` naming the fields that are wrong. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  subject: string,
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues
    .slice(0, 5)
    .flatMap(nearestIssues)
    .slice(0, 5)
    .map(({ path, message }) => (path.length ? `${z.core.toDotPath(path)}: ${message}` : message));
  throw new SallyportError('invalid_input', `${subject} is not valid. ${problems.join('; ')}`);
}
