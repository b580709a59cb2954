import { SallyportError } from '../../contract/errors.ts';
import type { ColumnType } from '../../contract/knowledge/reading.ts';
import { KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import { areAlike, isDate, isNumeric } from '../ontology/convert.ts';
import { call, conversion, type Expression, type Typed } from '../ontology/expression.ts';
import { asWritten } from '../ontology/noise.ts';
import type { FunctionName } from '../ontology/functions.ts';

/** Where a formula's names are looked up. */
export interface Names {
  find(path: string): Typed | undefined;
  unknown(path: string): Error;
}

const SEGMENT = String.raw`\[(?:[^\]]|\]\])+\]|[\p{L}_][\p{L}\p{M}\p{N}_]*`;
const TOKEN = new RegExp(
  String.raw`\s*(?:(?<number>\d+(?:\.\d+)?)|(?<text>'(?:[^']|'')*'|"(?:[^"]|"")*")` +
    String.raw`|(?<name>(?:${SEGMENT})(?:\.(?:${SEGMENT}))*)|(?<mark>[-+*/(),]))\s*`,
  'guy',
);
type Token = Partial<Record<'number' | 'text' | 'name' | 'mark', string>>;

const ZERO: Typed = { expression: { value: 0 }, type: 'integer' };

function invalid(message: string): SallyportError {
  return new SallyportError('invalid_input', message);
}

function takes(result: ColumnType, ...tests: ((type: ColumnType) => boolean)[]) {
  return (types: ColumnType[]) =>
    types.length === tests.length && types.every((type, index) => tests[index]?.(type))
      ? result
      : undefined;
}

function commonType([first, ...rest]: ColumnType[]): ColumnType | undefined {
  if (!first || !rest.every((type) => areAlike(first, type))) return undefined;
  return rest.includes('number') ? 'number' : first;
}

const isText = (type: ColumnType) => type === 'text';
const isDay = (type: ColumnType) => type === 'date';
const isWhole = (type: ColumnType) => type === 'integer';

/** How each function is written, and its result's type if the arguments' types fit. */
const SIGNATURES = {
  abs: ['abs(number)', (types) => takes('number', isNumeric)(types) && types[0]],
  round: [
    'round(number, digits)',
    (types) => takes('number', isNumeric)(types) ?? takes('number', isNumeric, isWhole)(types),
  ],
  coalesce: [
    'coalesce(value, value of the same type, …)',
    (types) => types[1] && commonType(types),
  ],
  concat: ['concat(value, …)', (types) => types[0] && 'text'],
  length: ['length(text)', takes('integer', isText)],
  lower: ['lower(text)', takes('text', isText)],
  upper: ['upper(text)', takes('text', isText)],
  trim: ['trim(text)', takes('text', isText)],
  part: ['part(text, separator, position)', takes('text', isText, isText, isWhole)],
  rest: ['rest(text, separator, position)', takes('text', isText, isText, isWhole)],
  day: ['day(date)', takes('date', isDate)],
  week: ['week(date)', takes('date', isDate)],
  month: ['month(date)', takes('text', isDate)],
  quarter: ['quarter(date)', takes('text', isDate)],
  year: ['year(date)', takes('integer', isDate)],
  days_between: ['days_between(date, date)', takes('number', isDate, isDate)],
  add_days: [
    'add_days(date, number)',
    // Part of a day needs a time to show in.
    (types) => takes('date', isDay, isWhole)(types) ?? takes('datetime', isDate, isNumeric)(types),
  ],
} satisfies { [Name in FunctionName]?: [string, (types: ColumnType[]) => ColumnType | undefined] };

export function applyFunction(typedName: string, args: Typed[]): Typed {
  const name = Object.keys(SIGNATURES).find((each) => each === typedName.toLowerCase()) as
    keyof typeof SIGNATURES | undefined;
  if (!name) {
    const names = Object.keys(SIGNATURES).join(', ');
    throw invalid(
      `There is no function "${typedName}". Choose from: ${names}. For totals, use "aggregate".`,
    );
  }
  const [usage, resultOf] = SIGNATURES[name];
  const types = args.map(({ type }) => type);
  const type = resultOf(types);
  if (!type) throw invalid(`Write ${usage}. It was given: ${types.join(', ') || 'nothing'}.`);
  const values = args.map((arg) =>
    name === 'concat' || (name === 'add_days' && isDate(arg.type))
      ? conversion(arg.expression, arg.type, type)
      : arg.expression,
  );
  return { expression: call(name, ...values), type };
}

function arithmetic(operator: '+' | '-' | '*' | '/', a: Typed, b: Typed): Typed {
  if (operator === '-' && isDate(a.type) && isDate(b.type)) {
    return applyFunction('days_between', [b, a]);
  }
  if (isDate(a.type) && isNumeric(b.type) && (operator === '+' || operator === '-')) {
    return applyFunction('add_days', [a, operator === '+' ? b : arithmetic('-', ZERO, b)]);
  }
  if (operator === '+' && isNumeric(a.type) && isDate(b.type)) return arithmetic('+', b, a);
  if (!isNumeric(a.type) || !isNumeric(b.type)) {
    throw invalid(
      `"${operator}" needs two numbers, not ${a.type} and ${b.type}. Retype the property first.`,
    );
  }
  const isInteger = operator !== '/' && isWhole(a.type) && isWhole(b.type);
  return {
    expression: call(operator, a.expression, b.expression),
    type: isInteger ? 'integer' : 'number',
  };
}

function unquoted(text: string): string {
  const closing = text.slice(-1);
  return text.slice(1, -1).replaceAll(closing + closing, closing);
}

function pathOf(nameToken: string): string {
  return nameToken.replace(/\[(?:[^\]]|\]\])+\]/g, unquoted);
}

function bracketed(name: string): string {
  return /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ? name : `[${name.replaceAll(']', ']]')}]`;
}

function depthOf(expression: Expression): number {
  return 'call' in expression ? 1 + Math.max(0, ...expression.args.map(depthOf)) : 0;
}

/** A name is tried whole first, so `Units sold` needs brackets only inside a calculation. */
export function parseFormula(text: string, names: Names): Typed {
  const whole = names.find(text);
  if (whole) return whole;
  const matches = [...text.matchAll(TOKEN)];
  if (matches.map(([token]) => token).join('') !== text) throw names.unknown(text);
  const tokens = matches.map(({ groups }): Token => groups ?? {});
  const tooDeep = () =>
    invalid(`A formula can nest ${KNOWLEDGE_LIMITS.formulaDepth} deep at most.`);
  let next = 0;

  function take<Mark extends string>(...marks: Mark[]): Mark | undefined {
    const found = marks.find((mark) => mark === tokens[next]?.mark);
    if (found) next++;
    return found;
  }

  function list(depth: number): Typed[] {
    const items: Typed[] = [];
    do items.push(sum(depth + 1));
    while (take(','));
    if (!take(')')) throw invalid(`A bracket in "${text}" is not closed.`);
    return items;
  }

  function operand(depth: number): Typed {
    if (depth > KNOWLEDGE_LIMITS.formulaDepth) throw tooDeep();
    if (take('-')) return arithmetic('-', ZERO, operand(depth + 1));
    if (take('(')) {
      const [inner, extra] = list(depth);
      if (inner && !extra) return inner;
      throw invalid(`A comma in "${text}" is out of place.`);
    }
    const { number, text: quoted, name } = tokens[next++] ?? {};
    if (number && Number.isFinite(Number(number))) {
      const value = Number(number);
      return { expression: { value }, type: Number.isSafeInteger(value) ? 'integer' : 'number' };
    }
    if (quoted) return { expression: { value: unquoted(quoted) }, type: 'text' };
    if (!name)
      throw invalid(
        `"${text}" is not a property or a formula. Write names with spaces as [Unit price].`,
      );
    if (take('(')) return applyFunction(name, list(depth));
    const path = pathOf(name);
    const found = names.find(path);
    if (found) return found;
    throw names.unknown(tokens.some(({ mark }) => mark) ? path : text.replace(name, path));
  }

  function chain(operators: ('+' | '-' | '*' | '/')[], item: () => Typed): Typed {
    let left = item();
    for (let mark = take(...operators); mark; mark = take(...operators)) {
      left = arithmetic(mark, left, item());
    }
    return left;
  }

  function sum(depth: number): Typed {
    return chain(['+', '-'], () => chain(['*', '/'], () => operand(depth)));
  }

  const result = sum(0);
  if (next < tokens.length) throw names.unknown(text);
  if (depthOf(result.expression) > KNOWLEDGE_LIMITS.formulaDepth) throw tooDeep();
  return result;
}

/** Replaces each name in a formula that `respell` knows, and leaves the rest as it was typed. */
export function respellFormula(
  text: string,
  respell: (path: string) => string | undefined,
): string {
  const whole = respell(text);
  if (whole !== undefined) return whole;
  const matches = [...text.matchAll(TOKEN)];
  if (matches.map(([token]) => token).join('') !== text) return text;
  const tokens = matches.map(({ 0: token, groups }, at) => {
    const name = matches[at + 1]?.groups?.mark === '(' ? undefined : groups?.name;
    const now = name && respell(pathOf(name));
    return now && now !== pathOf(name) ? token.replace(name, () => bracketed(now)) : token;
  });
  return tokens.join('');
}

/** Writes a formula out again, with the names that its properties have now. */
export function printFormula(expression: Expression, nameOf: (id: string) => string): string {
  function print(part: Expression, isNested: boolean): string {
    if ('value' in part) {
      return typeof part.value === 'string'
        ? `'${part.value.replaceAll("'", "''")}'`
        : String(part.value);
    }
    if ('property' in part) return bracketed(nameOf(part.property));
    if (part.call === 'convert' && part.args[0]) return print(part.args[0], isNested);
    if (/\w/.test(part.call))
      return `${part.call}(${part.args.map((arg) => print(arg, false)).join(', ')})`;
    const infix = part.args.map((arg) => print(arg, true)).join(` ${part.call} `);
    return isNested ? `(${infix})` : infix;
  }
  return print(asWritten(expression), false);
}
