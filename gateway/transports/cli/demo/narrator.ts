import { indent, print } from '../output.ts';
import { turnPrinter } from '../turn.ts';

export type Narrator = ReturnType<typeof narrator>;

export function narrator({ silent }: { silent: boolean }) {
  const say = silent ? () => {} : print;
  let steps = 0;
  return {
    say,
    step: (title: string) => say(`\n${++steps}. ${title}\n`),
    show: (text: string) => say(indent(text)),
    turn: silent ? undefined : turnPrinter(),
  };
}
