import type { ReactNode } from 'react';
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import { Button } from './button.tsx';
import { TaskForm, type TaskFormProps } from './task-form.tsx';

interface Props {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children?: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, wide, onClose, children }: Props) {
  return (
    <ModalOverlay className="overlay" isOpen onOpenChange={onClose}>
      <Modal className={wide ? 'modal modal-wide' : 'modal'}>
        <AriaDialog className="dialog stack">
          <Heading slot="title">{title}</Heading>
          {children}
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}

/** Closes once `onSubmit` has succeeded. */
export function FormDialog({ title, wide, onClose, onSubmit, ...form }: Props & TaskFormProps) {
  return (
    <Dialog {...{ title, wide, onClose }}>
      <TaskForm
        {...form}
        onSubmit={() => onSubmit().then(onClose)}
        otherActions={<Button onPress={onClose}>Cancel</Button>}
      />
    </Dialog>
  );
}

/** Ends a dialog that only shows something. `children` are its other buttons. */
export function CloseRow({ onClose, children }: Pick<Props, 'onClose' | 'children'>) {
  return (
    <div className="row row-end form-foot">
      {children}
      <Button onPress={onClose}>Close</Button>
    </div>
  );
}
