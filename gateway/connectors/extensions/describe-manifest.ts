import type { Catalog } from '../../contract/catalog.ts';
import { toErrorBody } from '../../contract/errors.ts';
import { operationsOf } from '../../contract/modes.ts';
import type { ExtensionManifest } from '../../contract/operations/extensions.ts';
import { describeRule } from '../../formats/describe-rule.ts';
import { checkRules } from '../../kernel/policy/policy-handlers.ts';
import { added } from '../describe-launch.ts';

/** A rule may be for a tool that is yet to be reviewed, so this only warns. */
export function describeRules({ rules }: ExtensionManifest, catalog: Catalog) {
  const warnings = rules.flatMap((rule) => {
    try {
      checkRules({ catalog }, [rule]);
      return [];
    } catch (error) {
      return toErrorBody(error).message;
    }
  });
  return { diff: rules.map((rule) => added(`Rule "${rule.name}"`, describeRule(rule))), warnings };
}

export function describeRetriever({ retriever }: ExtensionManifest, kbs: string[]) {
  if (!retriever) return undefined;
  return {
    diff: [
      added('Retriever', JSON.stringify(retriever.command)),
      ...kbs.map((kb) => added('Is given the documents of', kb)),
    ],
    warnings: ['Its retriever will choose some of the passages that every search there finds.'],
  };
}

export function describeAssistant({ assistant }: ExtensionManifest) {
  if (!assistant) return undefined;
  const { instructions, mode, operations } = assistant;
  const offered = operationsOf(mode);
  const strays = operations?.filter((name) => !offered.includes(name) && !name.startsWith('tool.'));
  return {
    diff: [
      added("Assistant's instructions", instructions),
      added("Assistant's mode", mode),
      added("Assistant's tools", operations?.join(', ') ?? 'all that the mode has'),
    ],
    warnings: [
      "The agent will follow its assistant's instructions for whoever chooses it. Read them all.",
      ...(strays ?? []).map((name) => `The mode ${mode} does not have ${name}.`),
    ],
  };
}
