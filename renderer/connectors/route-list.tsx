import { ArrowUp, Pencil, Plus, Trash2 } from 'lucide-react';
import type { Route } from '../../gateway/contract/operations/connectors.ts';
import { describeRoute } from '../../gateway/formats/describe-route.ts';
import { Button, IconButton } from '../components/button.tsx';
import { Exact } from '../components/exact.tsx';
import { TierBadge } from './tier-badge.tsx';

interface Props {
  routes: Route[];
  onChange: (routes: Route[]) => void;
  /** The place after the last is that of a new route. */
  onEdit: (at: number) => void;
}

export function RouteList({ routes, onChange, onEdit }: Props) {
  return (
    <div className="stack-tight" role="group" aria-label="Routes">
      {routes.map((route, at) => (
        <div key={route.name} className="row">
          <code>{route.name}</code>
          <span className="grow wrap muted">
            <Exact>{describeRoute(route)}</Exact>
          </span>
          <TierBadge tier={route.tier} />
          <IconButton
            icon={ArrowUp}
            label={`Move ${route.name} up`}
            isDisabled={at === 0}
            onPress={() => onChange(routes.toSpliced(at, 1).toSpliced(at - 1, 0, route))}
          />
          <IconButton icon={Pencil} label={`Edit ${route.name}`} onPress={() => onEdit(at)} />
          <IconButton
            icon={Trash2}
            label={`Remove ${route.name}`}
            onPress={() => onChange(routes.toSpliced(at, 1))}
          />
        </div>
      ))}
      <div className="row">
        <Button icon={Plus} onPress={() => onEdit(routes.length)}>
          Add a route…
        </Button>
        <span className="field-description">
          The first that matches a request wins. A request that matches none waits for approval.
        </span>
      </div>
    </div>
  );
}
