import type { ComponentProps } from 'react';
import { useTask } from '../gateway/use-task.ts';
import { Button } from './button.tsx';
import { showFailure } from './toasts.tsx';

type Props = Omit<ComponentProps<typeof Button>, 'onPress'> & { task: () => Promise<unknown> };

/** Busy while its task runs. A failure stays on screen until it is dismissed. */
export function TaskButton({ task, ...props }: Props) {
  const { mutate, isPending } = useTask(() => task().catch(showFailure));
  return <Button {...props} isPending={isPending} onPress={() => mutate()} />;
}
