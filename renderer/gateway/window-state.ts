import { create } from 'zustand';
import type { WindowState } from '../../gateway/contract/bridge.ts';

/** A copy of what the main process knows. Changing it here unlocks nothing. */
export const useWindowState = create<{ window?: WindowState }>(() => ({}));
