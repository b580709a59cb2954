import dagre from '@dagrejs/dagre';
import { KeyRound } from 'lucide-react';
import { useId, useMemo } from 'react';
import { Button } from 'react-aria-components';
import type { LinkShape, TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import { Exact } from '../components/exact.tsx';
import { formatCount } from '../text/format.ts';
import { showTable } from './place.ts';

const NODE = { width: 184, height: 76 };

interface Props {
  types: TypeShape[];
  links: LinkShape[];
  suggested: LinkShape[];
}

function layOut({ types, links, suggested }: Props) {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: 'LR', nodesep: 20, ranksep: 64, marginx: 16, marginy: 16 });
  // By position, since a file may give a type any name.
  const ids = new Map(types.map(({ name }, index) => [name, String(index)]));
  for (const id of ids.values()) graph.setNode(id, { ...NODE });
  const edges = [...links, ...suggested].flatMap(({ from, to }, index) => {
    const [v, w] = [ids.get(from.type), ids.get(to.type)];
    return v && w ? [{ v, w, name: String(index), dashed: index >= links.length }] : [];
  });
  for (const { v, w, name } of edges) graph.setEdge(v, w, {}, name);
  dagre.layout(graph);

  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  const place = (index: number) => graph.node(String(index)) as { x: number; y: number };
  const route = (edge: (typeof edges)[number]) =>
    graph.edge(edge) as { points: { x: number; y: number }[] };
  return {
    size: { width, height },
    nodes: types.map((type, index) => ({
      type,
      left: place(index).x - NODE.width / 2,
      top: place(index).y - NODE.height / 2,
    })),
    lines: edges.map((edge) => ({
      ...edge,
      points: route(edge)
        .points.map(({ x, y }) => `${x},${y}`)
        .join(' '),
    })),
  };
}

/** Types and the links between them. A link that is only suggested is dashed. */
export function OntologyGraph({ types, links, suggested }: Props) {
  const arrow = useId();
  const { size, nodes, lines } = useMemo(
    () => layOut({ types, links, suggested }),
    [types, links, suggested],
  );
  return (
    <div className="graph-frame">
      <div className="graph" style={size} role="group" aria-label="Types">
        <svg {...size} aria-hidden>
          <marker
            id={arrow}
            viewBox="0 0 8 8"
            refX="8"
            refY="4"
            markerWidth="6"
            markerHeight="6"
            orient="auto"
          >
            <path d="M0 0 8 4 0 8z" fill="context-stroke" />
          </marker>
          {lines.map(({ name, points, dashed }) => (
            <polyline
              key={name}
              points={points}
              className={dashed ? 'graph-suggested' : undefined}
              markerEnd={`url(#${arrow})`}
            />
          ))}
        </svg>
        {nodes.map(({ type, left, top }) => (
          <Button
            key={type.name}
            className="graph-node"
            style={{ ...NODE, left, top }}
            onPress={() => showTable(type.name)}
          >
            <strong className="truncate">
              <Exact>{type.name}</Exact>
            </strong>
            <span className="muted small truncate">
              {formatCount(type.objects ?? 0, 'row')},{' '}
              {formatCount(type.properties.length, 'column')}
            </span>
            <span className="muted small truncate">
              <KeyRound aria-label="Key" role="img" />{' '}
              <Exact>{type.key.join(', ') || 'No key yet'}</Exact>
            </span>
          </Button>
        ))}
      </div>
    </div>
  );
}
