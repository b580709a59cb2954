import { SallyportError } from '../../contract/errors.ts';
import type { Procedure } from '../../contract/knowledge/workflows.ts';
import type { Kind } from '../definitions/kind.ts';
import { wholeScope } from '../definitions/parts.ts';
import { Speller } from '../definitions/speller.ts';
import { present } from '../ontology/model.ts';
import { respellStep } from './respell-step.ts';
import { checkSteps } from './steps.ts';

function respell(speller: Speller, procedure: Procedure): Procedure {
  return { ...procedure, steps: procedure.steps.map((step) => respellStep(speller, step)) };
}

export const workflowKind: Kind<Procedure> = {
  noun: 'workflow',
  respell,
  check(scope, procedure) {
    checkSteps(procedure);
    if (!scope.view.agent) return;
    const speller = new Speller(wholeScope(scope.store, scope.ontology));
    respell(speller, procedure);
    const isOpen = [...speller.used].every(([type, ids]) =>
      [...ids].every((id) => scope.access(type, id) === 'visible'),
    );
    if (isOpen) return;
    throw new SallyportError('denied', 'A step uses a masked or hidden property. Ask a person.');
  },
  describe(specs, show) {
    const { parameters = [], steps } = present(specs[0]);
    const lines = steps.map(({ operation, input }, index): [string, string] => [
      `Step ${index + 1}`,
      `${operation} ${show(input)}`,
    ]);
    const named = parameters.map(({ name, type, default: value }) =>
      value === undefined ? `${name} (${type})` : `${name} (${type}, by default ${show(value)})`,
    );
    return {
      ...(named.length > 0 && { Parameters: named.join(', ') }),
      ...Object.fromEntries(lines),
    };
  },
};
