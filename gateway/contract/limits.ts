const SECOND_MS = 1000;
const MINUTE_MS = 60 * SECOND_MS;
export const DAY_MS = 24 * 60 * MINUTE_MS;

export const GATE_LIMITS = {
  bodyBytes: 65_536,
  nestingDepth: 32,
  planSteps: 50,
  reasonChars: 2000,
  nameChars: 200,
  passphraseMinChars: 8,
  waitSeconds: 300,
  /** How long a preview or a run may hold its call before the caller gets a handle instead. */
  inlineMs: 10 * SECOND_MS,
  attemptDeadlineMs: 60 * MINUTE_MS,
  attempts: 4,
  firstRetryMs: 250,
  waitingCardsPerSession: 1000,
  sessionKeySeconds: 28_800,
  sweepSeconds: 300,
  freeSignInFailures: 5,
  longestSignInDelayMs: 5 * MINUTE_MS,
  /** A step back smaller than this is drift, not a jump. */
  clockBackwardMs: MINUTE_MS,
  clockForwardMs: 7 * DAY_MS,
  tokenIdleMs: DAY_MS,
  queuedSignIns: 32,
  retentionBatch: 1000,
} as const;

/** The most that one answer may show an agent. */
export const RELEASE_LIMITS = { rows: 20, fieldChars: 2000, totalBytes: 16_384 } as const;

export const DRAWER_LIMITS = {
  messageChars: 4000,
  stepsPerTurn: 12,
  /** The most of one result that a transcript keeps. */
  storedResultBytes: 32_768,
  creditsPerTurn: 0.5,
  /** Unless a model is added with more. A window's memory is taken whether or not it is used. */
  contextTokens: 32_768,
  leastContextTokens: 8192,
  replyTokens: 400,
  inputTokens: 1024,
  thoughtTokens: 512,
  /** The most of one full prompt that a transcript keeps. It fits a line of the pipe. */
  storedPromptChars: 160_000,
  contextItems: 20,
  extractedProperties: 50,
  /** A model that nobody uses gives its memory back. */
  idleMs: 15 * MINUTE_MS,
  /** A model process that says nothing for this long during a turn is ended. */
  silenceMs: 10 * MINUTE_MS,
  /** How long a model that was asked to stop may take before its process is ended. */
  stopGraceMs: 3 * SECOND_MS,
  pipeLineBytes: 1_048_576,
} as const;

/** Deeper values would overflow the stack of whatever serialises them next. */
export const JSON_LIMITS = { depth: 256 } as const;

export const TRANSPORT_LIMITS = {
  /** How long to wait for a command that holds the workspace but does not share it. */
  lockWaitMs: 15 * SECOND_MS,
  pollMs: 50,
  /** `sun_path` holds 104 bytes on macOS and 108 on Linux. */
  socketPathBytes: 100,
  /** Far above any call that the gate accepts, so that the gate is the one to refuse it. */
  attachLineChars: 16_777_216,
  passphraseFileBytes: 8192,
  /** The ports below are root's. */
  lowestPort: 1024,
  highestPort: 65_535,
  /** Clients time out after 60 s. */
  mcpWaitSeconds: 50,
} as const;

export const KNOWLEDGE_LIMITS = {
  liveBranches: 5,
  branchDays: 30,
  branchWarningDays: 5,
  changesPerCall: 200,
  changesPerBranch: 50_000,
  /** Corrections to all of one property, as opposed to fixes of single values. */
  rulesPerProperty: 100,
  filesPerImport: 10_000,
  /** Appends and upserts on top of one another, before a type needs a replace. */
  loadsPerType: 400,
  types: 2000,
  propertiesPerType: 1500,
  /** Left free on the disk by every import, so that the ledger can still record. */
  reserveBytes: 256 * 1024 * 1024,
  defaultRows: 100,
  pageRows: 10_000,
  answerChars: 16 * 1024 * 1024,
  conditions: 50,
  listValues: 1000,
  linksPerQuery: 12,
  formulaChars: 2000,
  formulaDepth: 32,
  /** The most SQL that the corrections to one property may unfold into. */
  valueSqlChars: 1_000_000,
  queryMs: MINUTE_MS,
  processes: 6,
} as const;

const MB = 1024 * 1024;

export const READING_LIMITS = {
  /** CSV, TSV, JSON Lines and a workbook's unpacked sheets, which are streamed. */
  streamedBytes: 4096 * MB,
  /** Every other kind of file is held in memory while it is read. */
  wholeBytes: 200 * MB,
  /** HTML, Markdown and Word's XML, whose parsers need many times the size of the file. */
  markupBytes: 50 * MB,
  /** A workbook's shared text and styles, once unpacked. */
  unpackedBytes: 500 * MB,
  rowChars: 8 * MB,
  columns: 1000,
  tablesPerFile: 1000,
  /** Rows times columns, in a JSON file. */
  cells: 30_000_000,
  elementDepth: 5000,
  nestingDepth: 64,
  pages: 10_000,
  passageChars: 1800,
  /** A column with a longer value is proposed as free text. */
  freeTextChars: 80,
} as const;

export const SEARCH_LIMITS = {
  queryChars: 4000,
  defaultHits: 10,
  hits: 100,
  /** On each side of a passage that is read. */
  neighbours: 9,
} as const;

export const EVIDENCE_LIMITS = {
  /** How many rows an export reads before it lets other work run. */
  exportBatch: 250,
  registerEvents: 200_000,
  /** The longest register, or line of a log, that the verifier reads into memory. */
  documentBytes: 400 * 1024 * 1024,
  /** The longest key file or auditor's book. */
  bookBytes: 64 * 1024 * 1024,
  /** How many entries the verifier folds together at most. */
  runEvents: 4096,
  timelineEvents: 5000,
  pageEvents: 500,
  /** How many events a filtered list looks through before it lets other work run. */
  scanBatch: 2000,
} as const;

export const ANALYSIS_LIMITS = {
  defaultDepth: 8,
  depth: 64,
  /** A world file, a policy file, or a file to import. */
  fileBytes: 2 * MB,
  /** A world that passes through the gate shares one call's body with the rest of the input. */
  worldChars: 50_000,
  operations: 2000,
  actions: 10_000,
  invariants: 100,
  agents: 20,
  /** How many knowledgebases the policy's conditions may tell apart. */
  knowledgebases: 100,
  inputsPerOperation: 5000,
  inputs: 100_000,
  /** Moves looked at, in one whole check. A count, so that every machine stops at the same place. */
  searchWork: 200_000_000,
  statesPerSearch: 500_000,
  /** How far back in the log a card's comparison, and a draft, look. */
  reviewEvents: 5000,
  draftEvents: 200_000,
  historyBatch: 100,
  /** The most lines of each list on a card. */
  cardLines: 50,
  workerIdleMs: MINUTE_MS,
  workerMs: MINUTE_MS,
  workerHeapMb: 1024,
} as const;

export const SAVED_LIMITS = {
  /** Monitors, dashboards or workflows, in one knowledgebase. */
  ofEachKind: 500,
  tiles: 24,
  chartPoints: 1000,
  parameters: 20,
  /** The objects or groups that one monitor remembers as matching. */
  matches: 100_000,
  defaultEveryMinutes: 60,
  longestEveryMinutes: 31 * 24 * 60,
  /** How many versions of main, and how many days, a monitor goes back to catch up. */
  missedRuns: 100,
  /** Writes within this time share one round of monitors. */
  gatherMs: 250,
  scheduleTickMs: 20 * SECOND_MS,
  /** How long a read of alerts waits for the runs that are due. */
  catchUpWaitMs: 5 * SECOND_MS,
  /** A run that finds a longer write under way, such as an import, is made again after it. */
  lockWaitMs: 500,
  alertsPerPage: 1000,
  definitionsFileBytes: 32 * MB,
} as const;

export const RETRIEVER_LIMITS = {
  batchPassages: 50,
  /** How many items of one answer are looked at. */
  items: 10_000,
  /** After this a search answers without the retriever, which goes on with its work. */
  waitMs: 10 * SECOND_MS,
  /** One that has failed is not started again for this long. */
  restMs: 10 * SECOND_MS,
  processes: 6,
} as const;

export const CONNECTOR_LIMITS = {
  connectors: 50,
  grants: 50,
  longestTimeoutSeconds: 240,
  startMs: 30 * SECOND_MS,
  /** One message from a server. A longer one ends its process. */
  messageBytes: 16 * MB,
  listPages: 100,
  advertisedTools: 1000,
  /** A tool's name, description and schema. It must fit in one answer to an agent. */
  definitionBytes: 12_000,
  schemaDepth: 12,
  schemaParts: 500,
  /** What is kept of one result. */
  outputParts: 100,
  outputChars: 256_000,
  errorChars: 10_000,
  /** What is kept of stderr, to explain a failure to start. */
  lastWordsChars: 1000,
  /** Notices of a changed list within this time share one look at it. */
  gatherMs: 100,
  /** An extension's files, before they are packed. */
  bundleBytes: 64 * MB,
  bundleFiles: 20_000,
  bundleHeaderBytes: 256_000,
  routes: 100,
  jwtSeconds: 300,
} as const;
