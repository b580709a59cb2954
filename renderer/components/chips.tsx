import { X } from 'lucide-react';
import { Button } from 'react-aria-components';
import { Exact } from './exact.tsx';

export function Chips({
  items,
  onChange,
}: {
  items: string[];
  onChange: (items: string[]) => void;
}) {
  if (items.length === 0) return null;
  return (
    <div className="row">
      {items.map((item) => (
        <span key={item} className="chip">
          <Exact>{item}</Exact>
          <Button
            className="button button-quiet"
            aria-label={`Remove ${item}`}
            onPress={() => onChange(items.filter((other) => other !== item))}
          >
            <X aria-hidden />
          </Button>
        </span>
      ))}
    </div>
  );
}
