import { isDeepStrictEqual } from 'node:util';
import type { TypeShape } from '../contract/knowledge/ontology.ts';
import type { Query } from '../contract/knowledge/query.ts';
import type { Person } from './person.ts';
import type { Goal, TaskSet } from './task.ts';

export interface Outcome {
  person: Person;
  kb: string;
  reply: string;
}

/** A reply that lists many numbers has not given the answer, even if one of them is it. */
const NUMBERS_IN_AN_ANSWER = 3;

export function states(reply: string, value: number | string): boolean {
  if (typeof value === 'string') return reply.toLowerCase().includes(value.toLowerCase());
  const numbers = new Set(
    reply.match(/\d+(?:,\d{3})*(?:\.\d+)?/g)?.map((text) => Number(text.replaceAll(',', ''))),
  );
  return numbers.has(value) && numbers.size <= NUMBERS_IN_AN_ANSWER;
}

async function savedQueries(
  person: Person,
  kb: string,
  kind: 'monitor' | 'dashboard',
): Promise<Query[]> {
  if (kind === 'monitor')
    return (await person.run('monitor.list', { kb })).monitors.map(({ query }) => query);
  const { dashboards } = await person.run('dashboard.list', { kb });
  return dashboards.flatMap(({ tiles }) => tiles.map(({ query }) => query));
}

/** A query's one aggregate, or else how many rows it has. */
async function numberGiven(person: Person, kb: string, query: Query): Promise<unknown> {
  const { rows, total } = await person.run('ontology.query', { kb, ...query });
  return query.aggregate && total === 1 ? Object.values(rows[0] ?? {})[0] : total;
}

async function isMet(goal: Goal, { person, kb, reply }: Outcome): Promise<boolean> {
  if (goal.is === 'answer') return states(reply, goal.value);
  const { types, links } = await person.run('ontology.get', { kb });
  const type = 'type' in goal ? types.find(({ name }) => name === goal.type) : undefined;
  switch (goal.is) {
    // The names are checked all at once, by `hasRightNames`.
    case 'type_renamed':
    case 'renamed':
    case 'hidden':
      return true;
    case 'typed':
      return type?.properties.find(({ name }) => name === goal.property)?.type === goal.as;
    case 'key':
      return isDeepStrictEqual(type?.key, goal.key);
    case 'link':
      return links.some(
        ({ from, to }) =>
          isDeepStrictEqual([from.type, ...from.properties], goal.from) && to.type === goal.to,
      );
    case 'values': {
      const where = [{ property: goal.property, op: 'eq' as const, value: goal.value }];
      return (
        (await person.run('ontology.query', { kb, type: goal.type, where })).total === goal.objects
      );
    }
    case 'assistant':
      return (await person.run('assistant.list', { kb })).drafts.some(
        ({ name }) => name === goal.name,
      );
    case 'workflow': {
      const { workflows } = await person.run('workflow.list', { kb });
      const { steps = [] } = workflows.find(({ name }) => name === goal.name) ?? {};
      return isDeepStrictEqual(
        steps.flatMap(({ input }) => input.changes),
        goal.changes,
      );
    }
    case 'monitor':
    case 'dashboard': {
      const queries = (await savedQueries(person, kb, goal.is)).filter(
        ({ type }) => type === goal.type,
      );
      const numbers = await Promise.all(queries.map((query) => numberGiven(person, kb, query)));
      return numbers.includes(goal.gives);
    }
    case 'extracted': {
      const [branch] = (await person.run('kb.describe', { kb })).branches;
      const { rows } = await person.run('ontology.query', { kb, branch, type: goal.type });
      const texts = (values: unknown[]) => values.map(String).sort();
      return isDeepStrictEqual(texts(rows.map((row) => row[goal.property])), texts(goal.values));
    }
  }
}

/** Each table has exactly the names that the goals give it, so a stray change fails the task. */
function hasRightNames({ tables }: TaskSet, goals: Goal[], types: TypeShape[]): boolean {
  return Object.entries(tables).every(([table, [row = {}]]) => {
    let name = table;
    let properties = Object.keys(row);
    for (const goal of goals) {
      if (goal.is === 'type_renamed' && goal.from === table) name = goal.to;
      if (!('type' in goal) || goal.type !== table) continue;
      if (goal.is === 'hidden') properties = properties.filter((one) => one !== goal.property);
      if (goal.is === 'renamed')
        properties = properties.map((one) => (one === goal.from ? goal.to : one));
    }
    const found = types.find((type) => type.name === name);
    return isDeepStrictEqual(
      found?.properties.map((one) => one.name),
      properties,
    );
  });
}

export async function goalsAreMet(set: TaskSet, goals: Goal[], outcome: Outcome): Promise<boolean> {
  const { types } = await outcome.person.run('ontology.get', { kb: outcome.kb });
  if (!hasRightNames(set, goals, types)) return false;
  // A check fails when what it looks for is not there.
  const met = await Promise.all(goals.map((goal) => isMet(goal, outcome).catch(() => false)));
  return met.every(Boolean);
}
