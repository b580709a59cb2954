import { SallyportError } from '../contract/errors.ts';
import type { EventBody } from '../contract/event.ts';
import type { Caller } from '../contract/handlers.ts';
import { modelProblem } from '../contract/model-rules.ts';
import type { Model } from '../contract/operations/drawer.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { findModelFile, hashModelFile, type ModelFile } from './model-file.ts';

/** `stamp` is the file's when it was hashed, which spares hashing gigabytes at each turn. */
export type StoredModel = Omit<Model, 'default'> & Pick<ModelFile, 'stamp'>;
type Change = Extract<EventBody, { type: 'model.set' }>['change'];

export function checkAllowed(id: string | undefined, location: string): void {
  const problem = modelProblem({ id, location });
  if (problem) throw new SallyportError('denied', problem);
}

export type Registry = ReturnType<typeof createRegistry>;

/** Its writes run inside a commit. */
export function createRegistry({ ledger: { db }, log, policy }: Kernel) {
  const selectAll = db.prepare<[], { record: string; isDefault: number }>(
    'SELECT record, is_default AS isDefault FROM models ORDER BY rowid',
  );
  const insert = db.prepare(
    'INSERT INTO models VALUES (?, NOT EXISTS (SELECT 1 FROM models WHERE is_default), ?)',
  );
  const markDefault = db.prepare('UPDATE models SET is_default = (name IS ?)');
  const remove = db.prepare('DELETE FROM models WHERE name = ?');
  const hashes = new Map<string, string>();

  function all() {
    return selectAll.all().map(({ record, isDefault }) => ({
      ...(JSON.parse(record) as StoredModel),
      default: isDefault === 1,
    }));
  }

  /** With no name, the default. */
  function named(name?: string): StoredModel {
    const models = all();
    const found = models.find((model) =>
      name === undefined ? model.default : model.name === name,
    );
    if (found) return found;
    if (name !== undefined)
      throw new SallyportError('not_found', `There is no model "${name}" in the registry.`);
    const next =
      models.length > 0
        ? 'Choose a default with model.set_default.'
        : 'Add a GGUF file with model.add.';
    throw new SallyportError('model_unavailable', `There is no model to use. ${next}`);
  }

  function checkListed({ name, sha256 }: StoredModel): void {
    const { modelHashes } = policy();
    if (modelHashes.length === 0 || modelHashes.includes(sha256)) return;
    const problem = `The policy allows only the models that it lists, and not "${name}"`;
    throw new SallyportError('denied', `${problem}, whose SHA-256 is ${sha256}.`);
  }

  async function hashOf(file: ModelFile): Promise<string> {
    const sha256 = hashes.get(file.stamp) ?? (await hashModelFile(file));
    hashes.set(file.stamp, sha256);
    return sha256;
  }

  function record({ name, sha256 }: StoredModel, change: Change, { actor, actionId }: Caller) {
    log.append({
      event: { type: 'model.set', model: sha256, change },
      actor,
      action: actionId,
      names: { model: name },
    });
  }

  return {
    all,
    named,
    hashOf,
    checkListed,
    add(model: StoredModel, caller: Caller): void {
      checkAllowed(model.name, model.path);
      checkListed(model);
      insert.run(model.name, JSON.stringify(model));
      record(model, 'added', caller);
    },
    setDefault(name: string | null, caller: Caller): void {
      markDefault.run(name);
      if (name === null) return;
      const model = named(name);
      checkAllowed(model.name, model.path);
      record(model, 'default', caller);
    },
    revoke(name: string, caller: Caller): void {
      record(named(name), 'revoked', caller);
      remove.run(name);
    },
    /** The model's file, unless it is no longer the one that was approved. */
    async verify(model: StoredModel): Promise<ModelFile> {
      checkListed(model);
      const refuse = (why: string) => {
        const next = `Put the approved file back, or revoke "${model.name}" and add it again.`;
        throw new SallyportError('model_unavailable', `${why} ${next}`);
      };
      const file = await findModelFile(model.path).catch((error: Error) => refuse(error.message));
      const sha256 = file.stamp === model.stamp ? model.sha256 : await hashOf(file);
      if (sha256 === model.sha256) return file;
      return refuse(
        `${model.path} has changed since it was approved: its SHA-256 is ${sha256}, not ${model.sha256}.`,
      );
    },
  };
}
