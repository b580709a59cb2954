import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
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

export function invalidAt(place: string, problem: string): SallyportError {
  return new SallyportError('invalid_input', `${place}: ${problem}`);
}

/** JSON is YAML too, so one parser gives both their line numbers. */
export function parseYamlFile({ name, text }: TextFile): YamlFile {
  const lineCounter = new LineCounter();
  const at = (offset: number) => `${name}:${lineCounter.linePos(offset).line}`;
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const [problem] = [...document.errors, ...document.warnings];
  if (problem) throw invalidAt(at(problem.pos[0]), problem.message);

  const starts = new WeakMap<object, Map<string, [start: unknown, value: unknown]>>();
  function child(node: unknown, key: PropertyKey): [start: unknown, value: unknown] | undefined {
    if (isSeq(node)) return [node.items[Number(key)], node.items[Number(key)]];
    if (!isMap(node)) return undefined;
    const entries = starts.get(node) ?? new Map<string, [unknown, unknown]>();
    if (!starts.has(node)) {
      for (const pair of node.items) {
        if (isScalar(pair.key)) entries.set(String(pair.key.value), [pair.key, pair.value]);
      }
      starts.set(node, entries);
    }
    return entries.get(String(key));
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
