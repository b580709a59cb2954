import { SallyportError } from '../../contract/errors.ts';
import { labelIndex } from '../store/labels.ts';
import { call, type Expression, type Reference } from './expression.ts';
import type { FunctionName } from './functions.ts';
import { propertyName, type ObjectType } from './model.ts';
import type { Scope } from './scope.ts';
import { objectsSql, rowsOf, valueSql } from './value-sql.ts';

// Release redacts contact details and card numbers from the text that an agent is sent. It could
// not recognise them in pieces, and a search or an ordering test would give them away bit by bit.

const TAKES_TEXT_APART: FunctionName[] = [
  'part',
  'rest',
  'replace',
  'concat',
  'convert',
  'trim',
  'lower',
  'fold',
  'upper',
  'length',
  'like',
  'lt',
  'lte',
  'gt',
  'gte',
];

function replaceExposed(
  expression: Expression,
  replace: (text: Reference) => Expression,
  isExposed = false,
): Expression {
  if ('value' in expression) return expression;
  if ('property' in expression)
    return isExposed && expression.type === 'text' ? replace(expression) : expression;
  const exposes = isExposed || TAKES_TEXT_APART.includes(expression.call);
  const guarded = call(
    expression.call,
    ...expression.args.map((arg) => replaceExposed(arg, replace, exposes)),
  );
  // Redacting is slow, so only the few values that match as they are get that far.
  return expression.call === 'like' ? call('all', expression, guarded) : guarded;
}

function isRedacted({ view, store }: Scope, fields: number[]): boolean {
  return view.agent && !fields.every((id) => labelIndex(store).fields.get(id)?.unmasked);
}

/** An agent's query takes text apart only as redaction leaves it. */
export function onRedactedText(
  scope: Scope,
  expression: Expression,
  fieldsOf: (text: Reference) => number[],
): Expression {
  if (!scope.view.agent) return expression;
  return replaceExposed(expression, (text) =>
    isRedacted(scope, fieldsOf(text)) ? call('redact', text) : text,
  );
}

/** A correction must work on the real text, so an agent makes none that takes such text apart. */
export function assertNothingToRedact(
  scope: Scope,
  type: ObjectType,
  expression: Expression,
): void {
  const exposed = new Set<string>();
  replaceExposed(expression, (text) => {
    if (isRedacted(scope, scope.fields(type, text.property))) exposed.add(text.property);
    return text;
  });
  const rows = rowsOf(scope.store, type);
  for (const id of exposed) {
    const value = valueSql(rows, id);
    if (
      !scope.store.number(
        `SELECT 1 ${objectsSql(rows, `redact_text(${value}) <> ${value}`)} LIMIT 1`,
      )
    )
      continue;
    throw new SallyportError(
      'denied',
      `${type.name}.${propertyName(type, id)} holds details that are redacted for ` +
        'agents, and this would take its text apart. Ask a person to make this correction.',
    );
  }
}
