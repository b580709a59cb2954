import { DRAWER_LIMITS } from '../../gateway/contract/limits.ts';
import type { Engine, Prompt } from '../engine/engine.ts';
import type { Gate } from './gate.ts';

/** The same engine, telling the gateway each prompt first. Of a very long one it tells the end. */
export function showingPrompts(engine: Engine, gate: Gate): Engine {
  function shown(prompt: Prompt): Prompt {
    const whole = engine.render(prompt);
    const cut = whole.length - DRAWER_LIMITS.storedPromptChars;
    const text = cut > 0 ? `[${cut} characters cut]\n${whole.slice(cut)}` : whole;
    gate.tell({ type: 'prompt', text: text.toWellFormed() });
    return prompt;
  }
  return {
    ...engine,
    choose: (prompt, syntax, budget) => engine.choose(shown(prompt), syntax, budget),
    write: (prompt, writing) => engine.write(shown(prompt), writing),
  };
}
