import { create } from 'zustand';
import type { Notice } from '../../gateway/contract/notice.ts';

/** The last word from each action that is at work. The next may be minutes away. */
export const useProgress = create<Extract<Notice, { type: 'progress' }>[]>(() => []);

/** A change of status ends that stretch of an action's work. */
export function noteProgress(notice: Notice): void {
  if (notice.type !== 'progress' && notice.type !== 'action') return;
  const others = useProgress.getState().filter(({ id }) => id !== notice.id);
  useProgress.setState(notice.type === 'progress' ? [...others, notice] : others, true);
}
