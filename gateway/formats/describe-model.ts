import type { Model } from '../contract/operations/drawer.ts';

export function gigabytes(bytes: number): string {
  return `${(bytes / 1e9).toFixed(1)} GB`;
}

export function runsOn({ gpu }: Pick<Model, 'gpu'>): string {
  if (!gpu) return 'the CPU';
  const { name, layers, totalLayers, memoryBytes, totalMemoryBytes } = gpu;
  const share = `${name}, in about ${gigabytes(memoryBytes)} of its ${gigabytes(totalMemoryBytes)}`;
  return layers < totalLayers
    ? `${share}, with ${totalLayers - layers} of ${totalLayers} layers on the CPU`
    : share;
}
