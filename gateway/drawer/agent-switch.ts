import { SallyportError } from '../contract/errors.ts';
import { checkUnlocked } from '../contract/locks.ts';
import type { Kernel } from '../kernel/kernel.ts';

export function checkAgentIsOn(kernel: Kernel): void {
  if (kernel.agentEnabled()) return;
  checkUnlocked(kernel.locks, 'agent');
  const message = 'The local agent is off. An admin can switch it on with agent.enable.';
  throw new SallyportError('agent_disabled', message);
}
