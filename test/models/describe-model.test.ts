import { expect, test } from 'vitest';
import { runsOn } from '../../gateway/formats/describe-model.ts';

const gpu = {
  name: 'Card',
  layers: 41,
  totalLayers: 41,
  memoryBytes: 22e9,
  totalMemoryBytes: 24e9,
};

test.each([
  [undefined, 'the CPU'],
  [gpu, 'Card, in about 22.0 GB of its 24.0 GB'],
  [
    { ...gpu, layers: 30 },
    'Card, in about 22.0 GB of its 24.0 GB, with 11 of 41 layers on the CPU',
  ],
])('a card says where the model will run', (gpu, words) => expect(runsOn({ gpu })).toBe(words));
