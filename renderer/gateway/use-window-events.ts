import { useEffect, useEffectEvent } from 'react';
import type { WindowEvent } from '../../gateway/contract/bridge.ts';
import { bridge } from './bridge.ts';

/** Hears the gateway's notices and the menu's commands for as long as the component is shown. */
export function useWindowEvents(listener: (event: WindowEvent) => void): void {
  const onEvent = useEffectEvent(listener);
  useEffect(() => bridge.subscribe((event) => onEvent(event)), []);
}
