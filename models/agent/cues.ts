/** Stands in a request for a table or a column, whose name is no cue: one may be called Total. */
export const NAME_MARK = 'NAME_MARK';

const any = (alternatives: string) => new RegExp(`\\b(?:${alternatives})\\b`, 'i');

const MEASURES = {
  count: any(
    `how many|number of|count|commonest|(?:most|least) (?:common|frequent|often|popular|used|${NAME_MARK})`,
  ),
  total: any('total|sum|add up|altogether|together|combined|how much'),
  average: any('average|mean|avg'),
  highest: any('highest|largest|biggest|greatest|longest|latest|max|maximum|top|(?<!at )most'),
  lowest: any('lowest|smallest|shortest|cheapest|earliest|min|minimum|fewest|(?<!at )least'),
  search: any('documents?|search|says?|mentions?|policy|according'),
};

const ORDERINGS = {
  above: any(
    '(?<!not? )(?:more|greater|higher|larger|bigger|longer|later) than|over|above|exceed\\w*|after',
  ),
  below: any('(?<!not? )(?:less|fewer|lower|smaller|shorter|earlier) than|under|below|before'),
  'at least': any('at least|or more|not? (?:less|fewer) than|since'),
  'at most': any('at most|or less|or fewer|not? more than|up to|until'),
};

/** `plain` words ask for the write even in a question. The others, such as "name", need not. */
const WRITES = {
  rename: { plain: 'renam\\w+', also: 'call(?:ed)?|named?|label\\w*|heading|change' },
  hide: { plain: 'hide|hiding|conceal', also: 'hidden|remove|drop' },
  trim: { plain: 'trim\\w*|strip', also: 'whitespace|spaces' },
  convert: {
    plain: 'convert\\w*|retype',
    also: 'change|cast|(?:to|as|into|an?|be) (?:text|string|number|numeric|integer|date|boolean)s?',
  },
  replace: { plain: 'replac\\w+|substitute', also: 'change|swap|fix|correct|spell\\w*|instead' },
  key: { plain: 'primary key', also: 'keys?|identif\\w+|unique\\w*' },
  link: {
    plain: 'link them',
    also: 'link\\w*|join\\w*|connect\\w*|relat\\w+|refer\\w*|belongs?|points? to|foreign',
  },
  discover: { plain: 'discover', also: 'keys|links|relat\\w+|connections|ontology|detect' },
  promote: { plain: 'promote', also: 'merge|publish|live' },
  monitor: {
    plain: 'monitor|alert|notify|warn|(?:tell me|let me know) (?:when|whenever|if)',
    also: 'watch|alarm|eye on',
  },
  dashboard: { plain: 'dashboard|chart', also: 'graph|plot|tile' },
  assistant: { plain: 'assistant', also: 'helper|bot' },
  workflow: { plain: 'workflow', also: 'procedure|routine|reusable' },
  extract: {
    plain: 'extract\\w*|(?:into|me) a (?:new )?(?:table|type)',
    also: 'pull|collect|table|type|documents?',
  },
};

const ASKS =
  /^\W*(?:please )?(?!(?:how|what) (?:about|if)|is it|is there a way)(?:how|what|which|whose?|is|are|was|were|does|did|show|list|count|sum|(?:tell|give) me)\b/i;
const FUNCTION_WORD = any(
  'an?|the|of|in|on|at|to|for|from|by|with|and|or|then|as|into|that|this|these|those|it|its|is|are|was|were|be|been|do|does|did|has|have|had|how|what|which|who|whose|when|where|if|there|we|i|me|my|our|you|all|any|each|every|many|much|than|should|would|can|please|still|so|per|table|column|field|show|list|tell|give|make|create',
);

export type Measure = keyof typeof MEASURES | 'show';
export type Ordering = keyof typeof ORDERINGS;
export type Write = keyof typeof WRITES;

const UNCUED_COST = 4;
const WRITE_IN_QUESTION_COST = 12;

const keysWhere = <Key extends string, Value>(
  table: Record<Key, Value>,
  holds: (value: Value) => boolean,
) => (Object.keys(table) as Key[]).filter((key) => holds(table[key]));

const PLAIN_WORDS = [
  FUNCTION_WORD,
  ...Object.values({ ...MEASURES, ...ORDERINGS }),
  ...Object.values(WRITES).map(({ plain }) => any(plain)),
];

/** A word that says what to do, or joins other words, and so is no name or value. */
export function isPlainWord(word: string): boolean {
  return PLAIN_WORDS.some((pattern) => pattern.exec(word)?.[0] === word);
}

export type Cues = ReturnType<typeof cuesIn>;

/**
 * What the English words of a request say of the command, as costs in log-likelihood. A choice costs
 * only when the words point to another, so a request with no cue, as in another language, is left
 * to the model, and a model that is sure outweighs them.
 */
export function cuesIn(request: string, offered: (write: Write) => boolean) {
  const measures: Measure[] = keysWhere(MEASURES, (cue) => cue.test(request));
  const orderings = keysWhere(ORDERINGS, (cue) => cue.test(request));
  const sentences = request.split(/(?<=[.!?])\s+/);
  const told = sentences.filter((sentence) => !ASKS.test(sentence));
  const asked = keysWhere(
    WRITES,
    ({ plain, also }) => any(plain).test(request) || any(also).test(told.join(' ')),
  );
  const isQuestion = told.length < sentences.length && asked.length === 0;
  const writes = asked.filter(offered);
  const unless = <Choice>(cued: Choice[], choice: Choice) =>
    cued.length > 0 && !cued.includes(choice) ? UNCUED_COST : 0;
  // A row is also picked by its highest or lowest value.
  const showsRows = measures.some((one) => ['highest', 'lowest', 'total'].includes(one));

  return {
    writes,
    searches: measures.includes('search'),
    read: writes.length > 0 ? UNCUED_COST : 0,
    write: (write: Write) => (isQuestion ? WRITE_IN_QUESTION_COST : unless(writes, write)),
    measure: (one: Measure) => (one === 'show' && showsRows ? 0 : unless(measures, one)),
    /** With no ordering, for a comparison with `is`. */
    ordering: (one?: Ordering) => unless<Ordering | undefined>(orderings, one),
  };
}
