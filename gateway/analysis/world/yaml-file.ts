import { isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { z } from 'zod';
import { SallyportError, toErrorBody } from '../../contract/errors.ts';

export interface TextFile {
  name: string;
  text: string;
}

export interface YamlFile {
  value: unknown;
  /** `name:line` of a value, or of the nearest thing around it that exists. */
  placeOf(path: readonly PropertyKey[]): string;
}

type Entry = [start: unknown, value: unknown];

export function invalidAt(place: string, problem: string): SallyportError {
  return new SallyportError('invalid_input', `${place}: ${problem}`);
}

/** JSON is YAML too, so one parser gives both their line numbers. */
export function parseYamlFile({ name, text }: TextFile): YamlFile {
  const lineCounter = new LineCounter();
  const at = (offset: number) => `${name}:${lineCounter.linePos(offset).line}`;
  // The parser's own check for repeated keys takes quadratic time.
  const options = { lineCounter, prettyErrors: false, merge: true, uniqueKeys: false };
  const document = parseDocument(text, options);
  const [problem] = [...document.errors, ...document.warnings];
  if (problem) throw invalidAt(at(problem.pos[0]), problem.message);

  const entriesOf = new Map<unknown, Map<string, Entry>>();
  visit(document, {
    Map(_, node) {
      const entries = new Map<string, Entry>();
      for (const { key, value } of node.items) {
        if (!isScalar(key)) continue;
        const name = key.source ?? String(key.value);
        if (entries.has(name)) throw invalidAt(at(key.range?.[0] ?? 0), `${name} is given twice.`);
        entries.set(name, [key, value]);
      }
      entriesOf.set(node, entries);
    },
  });

  function child(node: unknown, key: PropertyKey): Entry | undefined {
    if (isSeq(node)) return [node.items[Number(key)], node.items[Number(key)]];
    return entriesOf.get(node)?.get(String(key));
  }

  function placeOf(path: readonly PropertyKey[]): string {
    let node: unknown = document.contents;
    let offset = 0;
    for (const key of path) {
      const [start, value] = child(node, key) ?? [];
      if (!isNode(start) || !start.range) break;
      [offset, node] = [start.range[0], value];
    }
    return at(offset);
  }

  try {
    return { value: document.toJS({ reviver: refuseProto }), placeOf };
  } catch (error) {
    throw invalidAt(name, toErrorBody(error).message);
  }
}

/** A schema would drop such an entry without a word. */
function refuseProto(key: unknown, value: unknown): unknown {
  if (key === '__proto__') throw new Error('Nothing may be named __proto__.');
  return value;
}

/** Parses a file's value, or throws `invalid_input` with a line for each thing that is wrong. */
export function parseAt<Schema extends z.ZodType>(
  schema: Schema,
  { value, placeOf }: YamlFile,
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, 5).map((issue) => {
    const stray = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
    const subject = issue.path.length > 0 ? `${z.core.toDotPath(issue.path)}: ` : '';
    return `${placeOf([...issue.path, ...stray])}: ${subject}${issue.message}`;
  });
  throw new SallyportError('invalid_input', problems.join('\n'));
}
