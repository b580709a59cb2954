import type { LinkShape, TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import type { ColumnType } from '../../gateway/contract/knowledge/reading.ts';

export interface Outline {
  types: TypeShape[];
  links: LinkShape[];
}

export interface PropertyPath {
  name: string;
  type?: ColumnType;
}

export interface LinkPath {
  name: string;
  /** The type that it leads to. */
  type: string;
}

function hopsFrom({ links }: Outline, type: string) {
  return links.flatMap((link) => [
    ...(link.from.type === type && link.name
      ? [{ link, name: link.name, type: link.to.type }]
      : []),
    ...(link.to.type === type && link.reverseName
      ? [{ link, name: link.reverseName, type: link.from.type }]
      : []),
  ]);
}

/** One link or two, never straight back. Longer paths can be typed. */
export function linkPaths(outline: Outline, type: string): LinkPath[] {
  const near = hopsFrom(outline, type);
  const far = near.flatMap((first) =>
    hopsFrom(outline, first.type)
      .filter(({ link }) => link !== first.link)
      .map(({ name, type }) => ({ name: `${first.name}.${name}`, type })),
  );
  return [...near, ...far].map(({ name, type }) => ({ name, type }));
}

export function ownProperties({ types }: Outline, type: string): PropertyPath[] {
  return types.find(({ name }) => name === type)?.properties ?? [];
}

export function propertyPaths(outline: Outline, type: string): PropertyPath[] {
  const linked = linkPaths(outline, type).flatMap((link) =>
    ownProperties(outline, link.type).map(({ name, type }) => ({
      name: `${link.name}.${name}`,
      type,
    })),
  );
  return [...ownProperties(outline, type), ...linked];
}

export function typeOf(paths: PropertyPath[], name: string): ColumnType | undefined {
  return paths.find((path) => path.name === name)?.type;
}

export function isDate(type: ColumnType | undefined): boolean {
  return type === 'date' || type === 'datetime';
}

export function isNumeric(type: ColumnType | undefined): boolean {
  return type === 'integer' || type === 'number';
}
