import type { Handlers } from '../contract/handlers.ts';
import type { promptOperations } from '../contract/operations/drawer.ts';
import type { Kernel } from '../kernel/kernel.ts';

/** The debug setting under which transcripts keep all that the model is given. */
export function createFullPrompts(kernel: Kernel) {
  const { ledger } = kernel;
  const select = ledger.db.prepare<[], number>('SELECT enabled FROM prompt_keeping').pluck();
  const update = ledger.db.prepare('UPDATE prompt_keeping SET enabled = ?');
  const deleteKept = ledger.db.prepare(
    "DELETE FROM transcript_entries WHERE entry ->> 'type' = 'prompt'",
  );
  const areKept = () => select.get() === 1;

  const handlers: Handlers<typeof promptOperations> = {
    'prompts.status': () => ({ enabled: areKept() }),
    'prompts.enable': {
      state: areKept,
      preview: () => ({
        description: "Keep the model's full prompts in transcripts.",
        diff: [{ subject: 'Full prompts', before: areKept() ? 'kept' : 'not kept', after: 'kept' }],
        warnings: [
          'Each prompt is another copy of the rows and passages that the model has read. Switch this off when you have finished debugging.',
        ],
      }),
      apply() {
        update.run(1);
        return {};
      },
    },
    'prompts.disable': () =>
      ledger.commit(() => {
        update.run(0);
        if (!kernel.policy().legalHold) deleteKept.run();
        return {};
      }),
  };
  return { handlers, areKept };
}
