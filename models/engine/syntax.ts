/**
 * A language of short commands, unfolded only as far as the search walks it. Each piece of text is
 * tokenized alone, so a piece starts where a tokenizer would split: at a space or at punctuation.
 */
export type Syntax<Value> = Piece<Value>[];

export type Piece<Value> =
  /** Pieces that share one `next` are spellings of one thing, and only the first is followed. */
  | {
      text: string;
      next: () => Syntax<Value>;
      /** Taken off the sentence's log-likelihood. */ cost?: number;
    }
  /** The model ends its message here. */
  | { end: Value; cost?: number }
  /** The search ends here, and the caller has the model write the rest. */
  | { open: Value };

export function literal<Value>(text: string, next: () => Syntax<Value>, cost = 0): Syntax<Value> {
  return [{ text, next, cost }];
}

/** One word or phrase from `options`, after a space. */
export function oneOf<Option, Value>(
  options: Iterable<readonly [string, Option]>,
  next: (option: Option) => Syntax<Value>,
): Syntax<Value> {
  return Array.from(options, ([text, option]) => ({ text: ` ${text}`, next: () => next(option) }));
}
