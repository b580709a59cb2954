import { parse, type Command, type ParsedScript } from 'unbash';

interface Script {
  /** Each simple command as its words, wherever it stands: in a pipe, a loop or a substitution. */
  commands: string[][];
  problems: string[];
}

/** These run the command that follows them. */
const WRAPPERS = new Set(['sudo', 'env', 'exec', 'command', 'nohup', 'time', 'xargs']);

function unwrapped(words: string[]): string[] {
  const [first = '', next] = words;
  // After an option we cannot tell where the command starts.
  if (!WRAPPERS.has(first) || next === undefined || next.startsWith('-')) return words;
  const start = words.findIndex((word, at) => at > 0 && !/^\w+=/.test(word));
  return start < 0 ? [first] : unwrapped(words.slice(start));
}

interface Node {
  type?: string;
  name?: { value?: string };
  target?: { value?: string };
  errors?: ParsedScript['errors'];
}

export function shellCommands(source: string): Script {
  const commands: string[][] = [];
  const problems: string[] = [];
  const functions = new Set<string | undefined>();

  function visit(_: string, value: unknown): unknown {
    const node = (value ?? {}) as Node;
    if (node.type === 'Function') functions.add(node.name?.value);
    if (node.type === 'Redirect' && /^\/dev\/(tcp|udp)\//.test(node.target?.value ?? '')) {
      commands.push(['nc']);
    }
    if (node.type === 'Command' && node.name) {
      const { suffix } = value as Command;
      const words = suffix.flatMap((part) => {
        if (part.type === 'Word') return [part.value];
        return part.type === 'Assignment' ? [part.text] : [];
      });
      commands.push([node.name.value ?? '', ...words]);
    }
    problems.push(...(node.errors ?? []).map(({ message }) => message));
    return value;
  }

  try {
    // The parser fills parts of its tree in lazily, and serialising is its one way to visit them all.
    JSON.stringify(parse(source), visit);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    problems.push('it is nested too deeply');
  }
  return { commands: commands.filter(([name]) => !functions.has(name)).map(unwrapped), problems };
}
