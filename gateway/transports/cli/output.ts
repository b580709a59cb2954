export const EXIT = { done: 0, failed: 1, wrongUsage: 2 } as const;

/** What could steer a terminal or hide text. The two joiners stay: scripts and emoji need them. */
const UNSAFE = /(?![\n\u200c\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Shows unsafe characters as JSON's escapes, so JSON text keeps its value. */
function inert(text: string): string {
  return text.replace(UNSAFE, (character) =>
    character
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  );
}

/** A stranger's value on one line, so that it cannot pass for a line of ours. */
export function inline(value: unknown): string {
  const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
  return inert(text.replaceAll('\n', '\\n').replaceAll('\r', '\\r').replaceAll('\t', '\\t'));
}

export function write(text: string): void {
  process.stdout.write(inert(text));
}

export function print(text = ''): void {
  write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

/** For the person at the terminal, and never part of the command's output. */
export function warn(text: string): void {
  process.stderr.write(inert(`${text}\n`));
}

/** Prints a command's answer: the value with `--json`, and else the text. */
export function answer({ json }: { json?: boolean }, value: unknown, text: () => string): void {
  if (json) printJson(value);
  else print(text());
}

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}
