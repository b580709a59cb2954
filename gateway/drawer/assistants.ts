import { SallyportError } from '../contract/errors.ts';
import type { Handlers } from '../contract/handlers.ts';
import { operationsOf } from '../contract/modes.ts';
import type { Assistant, assistantOperations } from '../contract/operations/drawer.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { outsideTools } from './outside-tools.ts';

type Key = Record<'kb' | 'name', string>;
/** Each version as JSON. */
type Versions = Record<'draft' | 'published', string | null>;

const parse = (version: string | null) =>
  version ? (JSON.parse(version) as Assistant) : undefined;

function compare(before: Assistant | undefined, after: Assistant | undefined) {
  const line = (subject: string, read: (assistant: Assistant) => string) => ({
    subject,
    before: before ? read(before) : null,
    after: after ? read(after) : null,
  });
  return [
    line('Instructions', ({ instructions }) => instructions),
    line('Mode', ({ mode }) => mode),
    line('Tools', ({ operations }) => operations?.join(', ') ?? 'all that the mode has'),
  ];
}

export function createAssistants(kernel: Kernel, fromExtensions: () => Assistant[]) {
  const { db } = kernel.ledger;
  const brought = (name: string) => fromExtensions().find((one) => one.name === name);
  const select = db.prepare<[string, string], Versions>(
    'SELECT draft, published FROM assistants WHERE kb = ? AND name = ?',
  );
  const selectAll = db.prepare<[string], Versions>(
    'SELECT draft, published FROM assistants WHERE kb = ? ORDER BY name',
  );
  const replace = db.prepare('REPLACE INTO assistants VALUES (?, ?, ?, ?)');
  const state = ({ kb, name }: Key): Versions =>
    select.get(kb, name) ?? { draft: null, published: null };
  const restore = ({ kb, name }: Key, { draft, published }: Versions) =>
    void replace.run(kb, name, draft, published);

  function store(key: Key, versions: Partial<Versions>) {
    restore(key, { ...state(key), ...versions });
    return {};
  }

  function required({ kb, name }: Key, what: string, version: string | null): Assistant {
    const found = parse(version);
    if (found) return found;
    throw new SallyportError('not_found', `"${kb}" has no ${what} named "${name}".`);
  }

  const handlers: Handlers<typeof assistantOperations> = {
    'assistant.save': {
      state,
      restore,
      preview(input) {
        if (brought(input.name)) {
          const message = `An extension has an assistant named "${input.name}". Choose another name.`;
          throw new SallyportError('conflict', message);
        }
        const offered = operationsOf(input.mode, outsideTools(kernel));
        const stray = input.operations?.find((operation) => !offered.includes(operation));
        if (stray !== undefined) {
          throw new SallyportError(
            'invalid_input',
            `The mode ${input.mode} does not have ${stray}. It has ${offered.join(', ')}.`,
          );
        }
        return {
          description: `Draft the assistant "${input.name}".`,
          diff: compare(parse(state(input).draft), input),
        };
      },
      apply: ({ kb, ...draft }) =>
        store({ kb, name: draft.name }, { draft: JSON.stringify(draft) }),
    },
    'assistant.publish': {
      state,
      restore,
      preview(key) {
        const { draft, published } = state(key);
        const diff = compare(parse(published), required(key, 'draft assistant', draft));
        return { description: `Publish the assistant "${key.name}".`, diff };
      },
      apply: (key) => store(key, { draft: null, published: state(key).draft }),
    },
    'assistant.remove': {
      state,
      restore,
      preview(key) {
        const { draft, published } = state(key);
        const diff = compare(required(key, 'assistant', published ?? draft), undefined);
        return { description: `Remove the assistant "${key.name}".`, diff };
      },
      apply: (key) => store(key, { draft: null, published: null }),
    },
    'assistant.list'({ kb }) {
      const all = (version: keyof Versions) =>
        selectAll.all(kb).flatMap((row) => parse(row[version]) ?? []);
      return {
        drafts: all('draft'),
        published: all('published'),
        fromExtensions: fromExtensions(),
      };
    },
  };

  return {
    handlers,
    offered: (key: Key) =>
      brought(key.name) ?? required(key, 'published assistant', state(key).published),
  };
}
