const POLITE = /^\W*(?:(?:please|hi|hello|so|and|(?:can|could|would|will) you)\b\W*)*/i;
/** These have the form of a question, and ask for something to be done. */
const SUGGESTS =
  /^(?:(?:how|what) (?:about|if)|how (?:do|can|would) (?:i|we)|how to|what (?:i|we)\b|is it|is there a way|why (?:not|don))/i;
const INQUIRES =
  /^(?:(?:in|on|at|to|for|from|of|by) )?(?:how|what|which|who(?:se|m)?|(?:where|when) (?:is|are|was|were|do|does|did)|is|are|was|were|does|did|do (?:we|i|any))\b/i;
const ASKS_TO_SEE = /^(?:show|list|count|sum|(?:tell|give) me)\b/i;

/**
 * Whether a sentence asks about the data (`inquiry`), asks to be shown something (`showing`), or
 * may be anything.
 */
function moodOf(sentence: string) {
  const words = sentence.replace(POLITE, '');
  if (SUGGESTS.test(words)) return 'other';
  const lastClause = words.endsWith('?') ? (words.split(/[,:] /).at(-1) ?? '') : '';
  if (INQUIRES.test(words) || INQUIRES.test(lastClause)) return 'inquiry';
  return ASKS_TO_SEE.test(words) ? 'showing' : 'other';
}

export function sentencesOf(request: string) {
  return request
    .trim()
    .split(/(?<=[.!?;])\s+|\n+|,? (?:and )?then |, and /)
    .map((text) => ({ text, mood: moodOf(text) }));
}
