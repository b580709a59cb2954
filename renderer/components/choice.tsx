import { ChevronRight, type LucideIcon } from 'lucide-react';
import { Button, type ButtonProps } from 'react-aria-components';
import { Spinner } from './states.tsx';

interface Props extends Pick<ButtonProps, 'onPress' | 'isPending' | 'isDisabled'> {
  icon: LucideIcon;
  title: string;
  children: string;
}

/** One of a few ways forward, each with a line that says what it means. */
export function Choice({ icon: Icon, title, children, ...props }: Props) {
  return (
    <Button {...props} className="choice">
      <Icon aria-hidden />
      <span className="option-text grow">
        <strong>{title}</strong>
        <span className="field-description">{children}</span>
      </span>
      {props.isPending ? <Spinner /> : <ChevronRight aria-hidden />}
    </Button>
  );
}
