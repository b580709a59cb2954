import { GGUFValueType, serializeGgufMetadata } from '@huggingface/gguf';
import type { GGMLQuantizationType, GGUFTypedMetadata } from '@huggingface/gguf';

export interface Tensor {
  name: string;
  shape: number[];
  type: GGMLQuantizationType;
  bytes: Buffer;
}

const ALIGNMENT = 32;

function describeTensor({ name, shape, type }: Tensor, offset: number): Buffer {
  const bytes = Buffer.alloc(8 + name.length + 4 + 8 * shape.length + 4 + 8);
  let at = bytes.writeBigUInt64LE(BigInt(name.length));
  at += bytes.write(name, at);
  at = bytes.writeUInt32LE(shape.length, at);
  for (const size of shape.toReversed()) at = bytes.writeBigUInt64LE(BigInt(size), at);
  at = bytes.writeUInt32LE(type, at);
  bytes.writeBigUInt64LE(BigInt(offset), at);
  return bytes;
}

function padded(bytes: Buffer): Buffer {
  return Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);
}

/** The bytes of a GGUF file, in order. */
export function ggufParts(metadata: object, tensors: Tensor[]): Buffer[] {
  const entries = {
    version: { type: GGUFValueType.UINT32, value: 3 },
    tensor_count: { type: GGUFValueType.UINT64, value: BigInt(tensors.length) },
    kv_count: { type: GGUFValueType.UINT64, value: 0n },
    ...metadata,
  };
  // Unpadded, because the tensors' descriptions follow at once.
  const header = [serializeGgufMetadata(entries as GGUFTypedMetadata, { alignment: 1 })];
  const data: Buffer[] = [];
  let offset = 0;
  for (const tensor of tensors) {
    const bytes = padded(tensor.bytes);
    header.push(describeTensor(tensor, offset));
    data.push(bytes);
    offset += bytes.length;
  }
  return [padded(Buffer.concat(header)), ...data];
}
