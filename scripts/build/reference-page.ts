import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { action } from '../../gateway/contract/action.ts';
import { catalog } from '../../gateway/contract/catalog.ts';
import { ERROR_STATUS } from '../../gateway/contract/errors.ts';
import type { Operation } from '../../gateway/contract/operation.ts';
import {
  describeOperation,
  type JsonSchema,
} from '../../gateway/transports/operation-description.ts';
import { ROOT } from '../setup/checkout.js';

export const REFERENCE_FILE = path.join(ROOT, 'docs/reference.md');

const INTRODUCTION = `# Reference

Every operation, made from the catalog by \`npm run docs\`. Submit one with
[\`sallyport call\`](cli.md), or over [HTTP or MCP](http.md). Under each are the fields of its
input: \`?\` marks one that may be left out, \`=\` a default, and \`[…]\` a list.
\`sallyport operations NAME\` prints the exact JSON Schemas of input and result.

Tier 1 reads. Tier 2 drafts. Tier 3 changes what is live, and parks until a person approves. The
input or the policy can raise a tier. An operation with no key scope is for people only.`;

/** A schema in TypeScript's notation, which is much shorter to read. */
function typeText(schema: JsonSchema | boolean | undefined): string {
  if (typeof schema !== 'object') return 'any';
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.map(typeText).join(' | ');
  if (schema.type === 'array') return `[${[schema.items].flat().map(typeText).join(', ')}]`;
  if (schema.type !== 'object') return [schema.type ?? 'any'].flat().join(' | ');
  return schema.properties ? `{${fieldsOf(schema, true).join(', ')}}` : 'object';
}

function fieldsOf({ properties = {}, required = [] }: JsonSchema, typed: boolean): string[] {
  return Object.entries(properties).map(([name, field]) => {
    const label = required.includes(name) ? name : `${name}?`;
    const fallback = typeof field === 'object' ? JSON.stringify(field.default) : undefined;
    return typed ? `${label}: ${typeText(field)}${fallback ? ` = ${fallback}` : ''}` : label;
  });
}

function section(name: string, operation: Operation): string {
  const { summary, kind, tier, roles, scope, commitClass, reversible, input, result } =
    describeOperation(name, operation);
  const facts = [
    kind === 'act' ? 'Runs at once' : `Tier ${tier}`,
    operation.recovery ? 'needs the recovery code' : `roles: ${roles.join(', ')}`,
    scope ? `key scope: \`${scope}\`` : 'people only',
    commitClass && `commit class: \`${commitClass}\``,
    kind === 'write' && (reversible ? 'can be undone' : 'cannot be undone'),
  ];
  const returned = fieldsOf(result, false)
    .map((field) => `\`${field}\``)
    .join(', ');
  return [
    `### \`${name}\``,
    `${summary} _${facts.filter(Boolean).join('; ')}._`,
    fieldsOf(input, true)
      .map((field) => `- \`${field}\``)
      .join('\n'),
    operation.result === action ? 'Returns that action.' : returned && `Returns ${returned}.`,
  ].join('\n\n');
}

export async function referencePage(): Promise<string> {
  const sorted = [...catalog].sort(([first], [second]) => first.localeCompare(second, 'en'));
  const families = Map.groupBy(sorted, ([name]) => name.split('.')[0]);
  const errors = Object.entries(ERROR_STATUS).map(
    ([code, status]) => `| \`${code}\` | ${status} |`,
  );
  const text = [
    INTRODUCTION,
    ...[...families].flatMap(([family, operations]) => [
      `## ${family}`,
      ...operations.map(([name, operation]) => section(name, operation)),
    ]),
    '## Error codes',
    ['| code | HTTP status when it refuses a call |', '| - | - |', ...errors].join('\n'),
  ].join('\n\n');
  return format(text, { ...(await resolveConfig(REFERENCE_FILE)), parser: 'markdown' });
}
