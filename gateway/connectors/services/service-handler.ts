import type { z } from 'zod';
import { SallyportError } from '../../contract/errors.ts';
import type { WriteHandler } from '../../contract/handlers.ts';
import type { connectorOperations } from '../../contract/operations/connectors.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { added, timeoutLine } from '../describe-launch.ts';
import { by, type Registry } from '../registry.ts';
import { checkTerms, reviewEvent, warningsFor, type CheckCatalog } from '../review-handler.ts';
import { termLines } from '../tool-diff.ts';
import { routeHiding, segmentsOf, toolsOf } from './routes.ts';

type Input = z.output<(typeof connectorOperations)['connector.add_service']['input']>;

function partsOf({ connector: name, readers, trusted, credential, jwtSecret, ...launch }: Input) {
  for (const [at, route] of launch.routes.entries()) {
    if (segmentsOf(route.path).slice(0, -1).includes('**')) {
      throw new SallyportError('invalid_input', `${route.path}: ** can only come last.`);
    }
    // Its requests would run on the other's terms, which may be milder than the admin believes.
    const hiding = routeHiding(launch.routes, at);
    if (!hiding) continue;
    const message = `No request can reach ${route.name}: ${hiding.name} matches first. Put it before that.`;
    throw new SallyportError('invalid_input', message);
  }
  return { name, launch, tools: toolsOf(launch, { readers, trusted }) };
}

export function serviceHandler(
  kernel: Kernel,
  registry: Registry,
  checkCatalog: CheckCatalog,
): WriteHandler<Input, Record<string, never>> {
  return {
    state: ({ connector }) => registry.find(connector)?.id ?? null,
    preview(input) {
      const { name, launch, tools } = partsOf(input);
      registry.checkIsFree(name);
      tools.forEach(checkTerms);
      const lines = tools.map(({ definition, terms }) => {
        const said = Object.entries(termLines(terms)).map((pair) => pair.join(': '));
        return added(definition.name, [definition.description, ...said].join('. '));
      });
      return {
        description: `Add the HTTP service ${name}, and put its routes in the catalog.`,
        diff: [
          added('Address', `127.0.0.1:${launch.port}`),
          timeoutLine(launch.timeoutSeconds),
          ...lines,
        ],
        warnings: [
          'Sallyport does not sandbox a service. Whatever listens on this port gets the requests.',
          ...new Set(tools.flatMap(({ terms }) => warningsFor(terms))),
        ],
      };
    },
    review: (input) => checkCatalog([...registry.all(), { id: 0, ...partsOf(input) }]),
    apply(input, caller) {
      const { name, launch, tools } = partsOf(input);
      registry.add(name, launch, by(caller), tools);
      for (const tool of tools) kernel.log.append(reviewEvent(name, tool, caller));
      const { id } = registry.required(name);
      kernel.connectorSecrets.keep(id, 'credential', input.credential);
      kernel.connectorSecrets.keep(id, 'jwtSecret', input.jwtSecret);
      return {};
    },
  };
}
