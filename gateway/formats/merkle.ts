import { hashChildren, sha256Base64 } from '#crypto';

/** SHA-256, in base64. */
export type Hash = string;
export const HASH_CHARS = 44;

export interface TreeHead {
  size: number;
  root: Hash;
}

/** All that an RFC 6962 tree needs in order to grow: the roots of its complete subtrees. */
export interface Frontier {
  size: number;
  peaks: Hash[];
}

/** A complete subtree of `2 ** height` leaves, the last of which is at `last`. */
interface Subtree {
  height: number;
  last: number;
}

export function emptyFrontier(): Frontier {
  return { size: 0, peaks: [] };
}

export function hashLeaf(text: string): Hash {
  return sha256Base64(`\0${text}`);
}

/** Adds a leaf or a whole aligned subtree, and lists in `completed` each parent that it completes. */
export function grow(frontier: Frontier, hash: Hash, height = 0, completed?: Hash[]): void {
  const width = height === 0 ? 1 : 2 ** height;
  let node = hash;
  // Arithmetic, because JavaScript's bit operators stop at 32 bits.
  for (let index = frontier.size / width; index % 2 === 1; index = (index - 1) / 2) {
    node = hashChildren(frontier.peaks.pop() ?? '', node);
    completed?.push(node);
  }
  frontier.peaks.push(node);
  frontier.size += width;
}

export function rootOf({ peaks }: Frontier): Hash {
  if (peaks.length === 0) return sha256Base64('');
  return peaks.reduceRight((right, left) => hashChildren(left, right));
}

/** The head that the tree would have with one more leaf. */
export function headWith({ size, peaks }: Frontier, leaf: Hash): TreeHead {
  return { size: size + 1, root: rootOf({ size, peaks: [...peaks, leaf] }) };
}

/** The fewest complete subtrees that hold exactly the leaves from `start` up to `end`, in order. */
export function subtreesCovering(start: number, end: number): Subtree[] {
  const subtrees: Subtree[] = [];
  for (let next = start; next < end;) {
    let height = 0;
    let width = 1;
    while (next % (2 * width) === 0 && next + 2 * width <= end) {
      height += 1;
      width *= 2;
    }
    next += width;
    subtrees.push({ height, last: next - 1 });
  }
  return subtrees;
}

/** The root of each of `subtreesCovering` these leaves, the first of which is at `start`. */
export function subtreeRoots(start: number, leaves: Hash[]): Hash[] {
  let next = 0;
  return subtreesCovering(start, start + leaves.length).map(({ last }) => {
    const subtree = emptyFrontier();
    for (; start + next <= last; next += 1) grow(subtree, leaves[next] ?? '');
    return rootOf(subtree);
  });
}
