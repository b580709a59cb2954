import { X } from 'lucide-react';
import { create } from 'zustand';
import { toErrorBody } from '../../gateway/contract/errors.ts';
import { IconButton } from './button.tsx';
import { Callout, type Tone } from './callout.tsx';
import { Exact } from './exact.tsx';

interface Toast {
  tone: Tone;
  text: string;
}

const SHOWN_MS = 6000;
const MOST_SHOWN = 3;
const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

function dismiss(toast: Toast) {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== toast) }));
}

function show(toast: Toast) {
  // Only failures pile up, or quick work would soon cover the next dialog's title.
  const others = useToasts
    .getState()
    .toasts.filter(({ tone, text }) => tone === 'failed' && text !== toast.text);
  useToasts.setState({ toasts: [...others, toast].slice(-MOST_SHOWN) });
}

export function showDone(text: string): void {
  const toast: Toast = { tone: 'good', text };
  show(toast);
  setTimeout(() => dismiss(toast), SHOWN_MS);
}

/** For work that has no form of its own to show its error in. */
export function showFailure(error: unknown): void {
  show({ tone: 'failed', text: toErrorBody(error).message });
}

export function Toasts() {
  const toasts = useToasts((state) => state.toasts);
  return (
    // The attribute keeps them readable and clickable while a dialog is open.
    <section className="toasts" aria-label="Messages" data-react-aria-top-layer>
      {toasts.map((toast) => (
        <Callout
          key={toast.text}
          tone={toast.tone}
          action={<IconButton icon={X} label="Dismiss" onPress={() => dismiss(toast)} />}
        >
          <Exact>{toast.text}</Exact>
        </Callout>
      ))}
    </section>
  );
}
