import type { LucideIcon } from 'lucide-react';
import { useTask } from '../gateway/use-task.ts';
import { ErrorCallout } from './callout.tsx';
import { Choice } from './choice.tsx';

export interface TaskChoice {
  icon: LucideIcon;
  title: string;
  description: string;
  /** Resolves to whether it was carried through. */
  task: () => Promise<boolean>;
}

export function TaskChoices({ choices, onDone }: { choices: TaskChoice[]; onDone?: () => void }) {
  const running = useTask(async ({ task }: TaskChoice) => {
    if (await task()) onDone?.();
  });
  return (
    <div className="stack-tight choices">
      {choices.map((choice) => (
        <Choice
          key={choice.title}
          icon={choice.icon}
          title={choice.title}
          isPending={running.isPending && running.variables.title === choice.title}
          onPress={() => !running.isPending && running.mutate(choice)}
        >
          {choice.description}
        </Choice>
      ))}
      <ErrorCallout error={running.error} />
    </div>
  );
}
