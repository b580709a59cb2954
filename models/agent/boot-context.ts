import type { TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import type { RunningJob, Turn } from '../../gateway/contract/model-pipe.ts';
import type { ContextItem } from '../../gateway/contract/operations/drawer.ts';
import type { Engine } from '../engine/engine.ts';
import { look, type Gate } from './gate.ts';
import { readOutsideTools, toolsInBrief } from './outside-tools.ts';
import { showAnswer, showName } from './show-answer.ts';
import type { Ontology } from './vocabulary.ts';

const SAMPLE_ROWS = 3;
const SAMPLE_CHARS = 1000;
/** Each page is at most 16 KB. Past this many, the later types cannot be named. */
const MOST_PAGES = 50;
/** Of the room for context. The tables come first. */
const TOOLS_SHARE = 0.3;

async function readOntology(gate: Gate, kb: string): Promise<Ontology & { card: string }> {
  const { branches, documents, objects } = (await look(gate, 'kb.describe', { kb })).result;
  const ontology: Ontology = { types: [], links: [], branches, documents };
  for (let page = 0; page < MOST_PAGES; page++) {
    const input = { kb, ...(page > 0 && { offset: ontology.types.length }) };
    const { result, release } = await look(gate, 'ontology.get', input);
    ontology.types.push(...result.types);
    ontology.links.push(...result.links);
    if (!release?.cut?.types) break;
  }
  const drafts = branches.length > 0 ? ` Branches: ${branches.map(showName).join(', ')}.` : '';
  return {
    ...ontology,
    card: `There are ${objects} rows and ${documents} documents.${drafts}`,
  };
}

export function typeInBrief({ name, properties }: Pick<TypeShape, 'name' | 'properties'>): string {
  return `${showName(name)}: ${properties.map((property) => showName(property.name)).join(', ')}`;
}

/** The fullest of three forms that fits: with links, with properties, or as many names as fit. */
function inBrief({ types, links }: Ontology, fits: (text: string) => boolean): string {
  const tables = `Tables:\n${types.map(typeInBrief).join('\n')}`;
  const linked = new Set(
    links.map(
      ({ from, to, name }) =>
        `${showName(from.type)}.${showName(name ?? to.type)} -> ${showName(to.type)}`,
    ),
  );
  const full = linked.size > 0 ? `${tables}\nLinks: ${[...linked].join(', ')}` : tables;
  if (fits(full)) return full;
  if (fits(tables)) return tables;
  for (let count = types.length; ; count = Math.floor(count * 0.8)) {
    const names = types.slice(0, count).map(({ name }) => showName(name));
    const text = `Tables (${count} of ${types.length}; describe one to see its columns): ${names.join(', ')}`;
    if (count === 0 || fits(text)) return text;
  }
}

async function showItem(
  gate: Gate,
  kb: string,
  item: ContextItem,
  { types }: Ontology,
): Promise<string> {
  if (item.kind === 'note') return `Note from the person: ${JSON.stringify(item.text)}`;
  if (item.kind === 'document') return `Search the document ${JSON.stringify(item.name)} first.`;
  const type = types.find(({ name }) => name === item.name);
  if (!type) return `There is no table ${showName(item.name)}.`;
  const step = { operation: 'ontology.query', input: { kb, type: type.name, limit: SAMPLE_ROWS } };
  return `${typeInBrief(type)}\n${showAnswer(await gate.submit(step, { background: true }), SAMPLE_CHARS)}`;
}

function showJob({ operation, status, progress }: RunningJob): string {
  const state = status === 'preparing' ? 'is being previewed' : 'is running';
  return `The job ${operation} ${state}${progress ? `: ${progress.done} of ${progress.total} done` : ''}.`;
}

/** Read again at each turn, through the gate. While it stays the same, the model does not reread it. */
export async function bootContext(gate: Gate, engine: Engine, turn: Turn, mostTokens: number) {
  const { card, ...ontology } = await readOntology(gate, turn.kb);
  if (turn.mode === 'extract')
    ontology.canExtract = (await look(gate, 'extraction.status', { kb: turn.kb })).result.enabled;
  const outside = await readOutsideTools(gate, turn);
  const added = toolsInBrief(
    outside,
    (text) => engine.countTokens(text) <= mostTokens * TOOLS_SHARE,
  );
  if (turn.assistant) added.push(`Your instructions: ${turn.assistant.instructions}`);
  for (const item of turn.context) added.push(await showItem(gate, turn.kb, item, ontology));
  added.push(...turn.jobs.map(showJob));
  const around = (brief: string) => [card, brief, ...added].join('\n');
  const fits = (brief: string) => engine.countTokens(around(brief)) <= mostTokens;
  return { ontology, outside, text: around(inBrief(ontology, fits)) };
}
