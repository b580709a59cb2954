import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  Button as AriaButton,
  type ButtonProps,
  Tooltip,
  TooltipTrigger,
} from 'react-aria-components';
import { Spinner } from './states.tsx';

interface Props extends Omit<ButtonProps, 'children' | 'className'> {
  variant?: 'primary' | 'plain' | 'quiet' | 'link' | 'danger';
  icon?: LucideIcon;
  children: ReactNode;
}

export function Button({ variant = 'plain', icon: Icon, children, ...props }: Props) {
  return (
    <AriaButton {...props} className={`button button-${variant}`}>
      {props.isPending ? <Spinner /> : Icon && <Icon aria-hidden />}
      {children}
    </AriaButton>
  );
}

type IconProps = Omit<Props, 'children' | 'icon'> & { icon: LucideIcon; label: string };

export function IconButton({ variant = 'quiet', icon: Icon, label, ...props }: IconProps) {
  return (
    <TooltipTrigger delay={500}>
      <AriaButton {...props} aria-label={label} className={`button button-${variant} button-icon`}>
        <Icon aria-hidden />
      </AriaButton>
      <Tooltip className="tooltip" offset={6}>
        {label}
      </Tooltip>
    </TooltipTrigger>
  );
}
