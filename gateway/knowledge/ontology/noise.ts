import { call, type Expression, type Typed } from './expression.ts';

/**
 * In binary, 0.1 * 3 is not 0.3 and 100.1 - 100 is not 0.1. Wherever a calculated number is
 * compared, grouped or kept, it is first made the decimal that a person would get.
 */
export function withoutNoise({ expression, type }: Typed): Typed {
  if (type !== 'number' || !('call' in expression)) return { expression, type };
  if (expression.call === '+') return { expression: call('clean_sum', ...expression.args), type };
  if (expression.call === '-') {
    return { expression: call('clean_difference', ...expression.args), type };
  }
  return { expression: call('clean', expression), type };
}

/** Undoes `withoutNoise`. */
export function asWritten(expression: Expression): Expression {
  if (!('call' in expression)) return expression;
  const { args } = expression;
  if (expression.call === 'clean_sum') return call('+', ...args);
  if (expression.call === 'clean_difference') return call('-', ...args);
  return (expression.call === 'clean' && args[0]) || expression;
}
