import { sentencesOf } from './moods.ts';

/** Stands in a request for a table or a column, whose name is no cue: one may be called Total. */
export const NAME_MARK = 'NAME_MARK';

const any = (alternatives: string) => new RegExp(`\\b(?:${alternatives})\\b`, 'i');

const MEASURES = {
  count: any(
    `how many|number of|count(?:ing)?|commonest|(?:most|least) (?:common|frequent|often|popular|used|${NAME_MARK})`,
  ),
  total: any('totals?|sum(?:med)?|add(?:ed)? up|altogether|together|combined|how much'),
  average: any('average|mean|avg'),
  highest: any(
    'highest|largest|biggest|greatest|longest|latest|newest|heaviest|dearest|max|maximum|top|(?<!at )most',
  ),
  lowest: any(
    'lowest|smallest|shortest|cheapest|lightest|earliest|min|minimum|fewest|(?<!at )least',
  ),
  search: any('documents?|search|says?|mentions?|policy|according'),
};

const ORDERINGS = {
  above: any(
    '(?<!not? )(?:more|greater|higher|larger|bigger|longer|later|heavier) than|over|above|exceed\\w*|after',
  ),
  below: any(
    '(?<!not? )(?:less|fewer|lower|smaller|shorter|earlier|cheaper|lighter) than|under|below|before',
  ),
  'at least': any('at least|or more|not? (?:less|fewer) than|since'),
  'at most': any('at most|or less|or fewer|not? more than|up to|until'),
};

/** Parts of a query that are seldom right unless the request has a word for them. */
const FEATURES = {
  group: any(
    `per|each|by|breakdown|commonest|(?:most|least|fewest) (?:common|frequent|often|popular|used|${NAME_MARK})`,
  ),
  different: any('different|distinct|unique'),
  not: any("not|\\w+n['’]t|other than|except|outside|excluding|non"),
  empty: any('empty|blank|missing|without|no|null|lack\\w*|yet'),
  contains: any(`contain\\w*|includ\\w+|mention\\w*|word|like|in (?:the|their|its) ${NAME_MARK}`),
  keep: any('keep|remember|pin|context|in view|get to know'),
  describe: any('describe|columns|fields|properties|types?|structure|schema|about'),
  compare: any('\\w+er than|than'),
  extreme: any('\\w{2,}est|first|last'),
};

const TYPE_WORDS = {
  text: any('texts?|strings?'),
  number: any('numbers?|numeric|decimals?|floats?'),
  integer: any('integers?|ints?|whole numbers?'),
  boolean: any('booleans?|true|yes'),
  date: any('dates?'),
  datetime: any('datetimes?|timestamps?|times?'),
};

/** `plain` words ask for the write even in a question. The others, such as "name", need not. */
const WRITES = {
  rename: {
    plain: 'renam\\w+',
    also: 'call(?:ed)?|named?|(?:re)?label\\w*|heading|change|known as',
  },
  hide: {
    plain: 'hides?|hiding|conceals?',
    also: "hidden|remove|drop|delete|get rid|(?:\\w+n['’]t|not|no longer) (?:need|want|show)",
  },
  trim: { plain: 'trim\\w*|strip', also: 'whitespace|spaces' },
  convert: {
    plain: 'convert\\w*|retype',
    also: 'change|cast|treat|(?:to|as|into|an?|be) (?:text|string|number|numeric|integer|date|boolean)s?',
  },
  replace: {
    plain: 'replac\\w+|substitute',
    also: 'change|swap|fix|correct|spell\\w*|instead|should (?:read|say)',
  },
  set: { plain: 'overwrite', also: 'set|update|change|fix|correct' },
  key: { plain: 'primary key', also: 'keys?|identif\\w+|unique\\w*' },
  link: {
    plain: 'link|foreign key',
    also: 'link\\w*|join\\w*|connect\\w*|relat\\w+|refer\\w*|belongs?|points? to|foreign',
  },
  discover: {
    plain: 'discover',
    also: 'keys|links|relat(?:ionships|ions|ed?)|connections|ontology|detect',
  },
  promote: { plain: 'promote', also: 'merge|publish|live' },
  monitor: {
    plain: 'monitor|alert|notify|warn|(?:tell me|let me know) (?:when|whenever|if)',
    also: 'watch|alarm|flag|eye on',
  },
  dashboard: { plain: 'dashboard|chart', also: 'graph|plot|tile' },
  assistant: { plain: 'assistant', also: 'helper|bot' },
  workflow: { plain: 'workflow', also: 'procedure|routine|reusable' },
  extract: {
    plain: 'extract\\w*|(?:into|me) a (?:new )?(?:table|type)',
    also: 'pull|collect|table|type|documents?',
  },
};

/** What is made gets a name here, and nothing is renamed. */
const NAMING = /(?<=workflow,? )(?:called|named)\b/i;
const ENGLISH = any(
  'the|of|how|what|which|who|is|are|does|with|and|to|for|from|by|than|have|any|whose|per',
);
const FUNCTION_WORD = any(
  'an?|the|of|in|on|at|to|for|from|by|with|and|or|then|as|into|that|this|these|those|it|its|them|is|are|was|were|be|been|do|does|did|has|have|had|how|what|which|who|whose|when|where|if|there|we|i|me|my|our|you|all|any|each|every|many|much|than|should|would|can|please|still|so|per|table|column|field|show|list|tell|give|make|create|named|called',
);

export type Measure = keyof typeof MEASURES | 'show';
export type Ordering = keyof typeof ORDERINGS;
type Feature = keyof typeof FEATURES;
export type Write = keyof typeof WRITES;

const UNCUED_COST = 4;
const UNCUED_WRITE_COST = 6;
const UNCUED_FEATURE_COST = 3;
const WRITE_IN_QUESTION_COST = 12;

const keysWhere = <Key extends string, Value>(
  table: Record<Key, Value>,
  holds: (value: Value) => boolean,
) => (Object.keys(table) as Key[]).filter((key) => holds(table[key]));

const PLAIN_WORDS = [
  FUNCTION_WORD,
  ...Object.values({ ...MEASURES, ...ORDERINGS }),
  FEATURES.different,
  ...Object.values(WRITES).map(({ plain }) => any(plain)),
];

/** A word that says what to do, or joins other words, and so is no name or value. */
export function isPlainWord(word: string): boolean {
  return PLAIN_WORDS.some((pattern) => pattern.exec(word)?.[0] === word);
}

/** A remark such as "No, that is not it." before a question says nothing of the query. */
function withoutPreamble(sentences: ReturnType<typeof sentencesOf>) {
  const matters = ({ text, mood }: (typeof sentences)[number]) =>
    mood !== 'other' ||
    text.includes(NAME_MARK) ||
    Object.values(WRITES).some(({ plain, also }) => any(`${plain}|${also}`).test(text));
  return sentences.slice(Math.max(0, sentences.findIndex(matters)));
}

export type Cues = ReturnType<typeof cuesIn>;

/**
 * What the English words of a request say of the command, as costs in log-likelihood. A choice costs
 * only when the words point to another, so a request with no cue, as in another language, is left
 * to the model, and a model that is sure outweighs them.
 */
export function cuesIn(whole: string, offered: (write: Write) => boolean) {
  const sentences = withoutPreamble(sentencesOf(whole));
  const request = sentences.map(({ text }) => text).join('\n');
  const measures: Measure[] = keysWhere(MEASURES, (cue) => cue.test(request));
  const orderings = keysWhere(ORDERINGS, (cue) => cue.test(request));
  const features = keysWhere(FEATURES, (cue) => cue.test(request));
  const columnTypes: string[] = keysWhere(TYPE_WORDS, (cue) => cue.test(request));
  const textOf = (...moods: string[]) =>
    sentences.flatMap(({ text, mood }) => (moods.includes(mood) ? text : [])).join('\n');
  const demanded = keysWhere(WRITES, ({ plain }) => any(plain).test(textOf('other', 'showing')));
  const asked = keysWhere(
    WRITES,
    ({ plain, also }) =>
      any(plain).test(textOf('other', 'showing')) ||
      any(also).test(textOf('other').replace(NAMING, '')),
  );
  const isEnglish = ENGLISH.test(whole) || measures.length + orderings.length > 0;
  const soundsLikeQuestion =
    sentences.some(({ mood }) => mood !== 'other') ||
    measures.length > 0 ||
    (isEnglish && /^(?!.*\b(?:you|we|i)\b).*\?\s*$/is.test(request));
  const isQuestion = soundsLikeQuestion && asked.length === 0;
  const writes = asked.filter(offered);
  const unless = <Choice>(cued: Choice[], choice: Choice, cost = UNCUED_COST) =>
    cued.length > 0 && !cued.includes(choice) ? cost : 0;
  const needing = (isCued: boolean) => (isEnglish && !isCued ? UNCUED_FEATURE_COST : 0);
  const extremes = measures.filter((one) => one === 'highest' || one === 'lowest');
  const ranks = extremes.length > 0 || features.includes('extreme');
  // "Which is the largest?" asks for a row or a group, and "What is the largest?" for a value.
  const asksWhich = ranks && /\b(?:which|who)\b/i.test(request);

  function measure(one: Measure): number {
    if (one === 'show') return ranks || /how much/i.test(request) ? 0 : unless(measures, one);
    if (one !== 'highest' && one !== 'lowest')
      return (
        unless(measures, one) ||
        needing(measures.includes(one) || (one === 'count' && features.includes('group')))
      );
    return (unless(measures, one) || needing(ranks)) + (asksWhich ? UNCUED_COST : 0);
  }

  return {
    writes,
    /** The writes that are asked for in so many words. */
    demanded: demanded.filter(offered),
    /** Nothing but questions about the data. No write is offered, however sure the model is. */
    onlyAsks: sentences.every(({ mood }) => mood === 'inquiry'),
    isEnglish,
    searches: measures.includes('search'),
    has: (feature: Feature) => features.includes(feature),
    wantsExtreme: extremes.length > 0,
    wantsGroups: /\b(?:per|for each|breakdown|commonest)\b/i.test(request),
    leastFirst: extremes.join() === 'lowest',
    read: writes.length > 0 ? UNCUED_COST : 0,
    write: (write: Write) =>
      isQuestion
        ? WRITE_IN_QUESTION_COST
        : unless(writes, write, UNCUED_WRITE_COST) ||
          (isEnglish && asked.length === 0 ? UNCUED_WRITE_COST : 0),
    measure,
    feature: (one: Feature) => needing(features.includes(one) || (one === 'group' && asksWhich)),
    /** For picking a row by its highest or lowest value. */
    extreme: (one: 'highest' | 'lowest') => unless(extremes, one) || needing(ranks),
    columnType: (one: string) => unless(columnTypes, one),
    /** With no ordering, for a comparison with `is`. */
    ordering: (one?: Ordering) =>
      unless<Ordering | undefined>(orderings, one) ||
      needing(!one || orderings.length > 0 || features.includes('compare')),
  };
}
