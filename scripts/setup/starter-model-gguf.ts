// Follows llama.cpp's conversion/llama.py and ggml's quantize_row_q8_0_ref. The files are pinned by
// hash, so their shapes are known and need no checking.
import { GGMLFileQuantizationType, GGMLQuantizationType, GGUFValueType } from '@huggingface/gguf';
import { ggufParts, type Tensor } from './gguf-parts.ts';

type Files = Record<'config' | 'tokenizer' | 'tokenizerConfig' | 'weights', Buffer>;

type Config = Record<
  | 'bos_token_id'
  | 'eos_token_id'
  | 'hidden_size'
  | 'intermediate_size'
  | 'max_position_embeddings'
  | 'num_attention_heads'
  | 'num_hidden_layers'
  | 'num_key_value_heads'
  | 'rms_norm_eps'
  | 'rope_theta',
  number
>;

interface Tokenizer {
  added_tokens: { id: number }[];
  model: { vocab: Record<string, number>; merges: string[] };
}

const BLOCK_VALUES = 32;
const BLOCK_BYTES = 2 + BLOCK_VALUES;
const TOKEN_TYPE = { normal: 1, control: 3 };
const RENAMES = Object.entries({
  'model.embed_tokens': 'token_embd',
  'model.norm': 'output_norm',
  'model.layers': 'blk',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  'self_attn.q_proj': 'attn_q',
  'self_attn.k_proj': 'attn_k',
  'self_attn.v_proj': 'attn_v',
  'self_attn.o_proj': 'attn_output',
  'mlp.gate_proj': 'ffn_gate',
  'mlp.up_proj': 'ffn_up',
  'mlp.down_proj': 'ffn_down',
});

function widenBfloat16(bytes: Buffer): Float32Array {
  const bits = new Uint32Array(bytes.length / 2);
  for (let index = 0; index < bits.length; index++) {
    bits[index] = bytes.readUInt16LE(2 * index) << 16;
  }
  return new Float32Array(bits.buffer);
}

/** Transformers rotates the two halves of a head; llama.cpp rotates neighbouring rows. */
export function interleaveHeads(values: Float32Array, columns: number, headRows: number) {
  const result = new Float32Array(values.length);
  for (let row = 0; row < values.length / columns; row++) {
    const within = row % headRows;
    const from = row - within + (within >> 1) + (within % 2) * (headRows / 2);
    result.set(values.subarray(from * columns, (from + 1) * columns), row * columns);
  }
  return result;
}

export function quantizeQ8(values: Float32Array): Buffer {
  const bytes = Buffer.alloc((values.length / BLOCK_VALUES) * BLOCK_BYTES);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let start = 0, at = 0; start < values.length; start += BLOCK_VALUES, at += BLOCK_BYTES) {
    const block = values.subarray(start, start + BLOCK_VALUES);
    const scale = block.reduce((most, value) => Math.max(most, Math.abs(value)), 0) / 127;
    view.setFloat16(at, scale, true);
    if (scale === 0) continue;
    block.forEach((value, index) => view.setInt8(at + 2 + index, Math.round(value / scale)));
  }
  return bytes;
}

function convertTensors(weights: Buffer, config: Config): Tensor[] {
  const dataStart = 8 + Number(weights.readBigUInt64LE(0));
  const index = JSON.parse(weights.toString('utf8', 8, dataStart)) as Record<
    string,
    { shape: number[]; data_offsets: [number, number] }
  >;
  delete index.__metadata__;
  return Object.entries(index).map(([original, { shape, data_offsets: offsets }]) => {
    const name = RENAMES.reduce((text, [from, to]) => text.replace(from, to), original);
    let values = widenBfloat16(weights.subarray(dataStart).subarray(...offsets));
    if (shape.length === 1) {
      return { name, shape, type: GGMLQuantizationType.F32, bytes: Buffer.from(values.buffer) };
    }
    if (/\.attn_[qk]\./.test(name)) {
      const headRows = config.hidden_size / config.num_attention_heads;
      values = interleaveHeads(values, config.hidden_size, headRows);
    }
    return { name, shape, type: GGMLQuantizationType.Q8_0, bytes: quantizeQ8(values) };
  });
}

function metadata(files: Files, config: Config) {
  const tokenizer = JSON.parse(files.tokenizer.toString()) as Tokenizer;
  const chat = JSON.parse(files.tokenizerConfig.toString()) as { chat_template: string };
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(tokenizer.model.vocab)) tokens[id] = token;
  const tokenTypes = tokens.map(() => TOKEN_TYPE.normal);
  for (const { id } of tokenizer.added_tokens) tokenTypes[id] = TOKEN_TYPE.control;

  const { ARRAY, BOOL, FLOAT32, INT32, STRING, UINT32 } = GGUFValueType;
  const text = (value: string) => ({ type: STRING, value });
  const whole = (value: number) => ({ type: UINT32, value });
  return {
    'general.architecture': text('llama'),
    'general.name': text('SmolLM2 135M Instruct'),
    'general.license': text('apache-2.0'),
    'general.file_type': whole(GGMLFileQuantizationType.Q8_0),
    'general.quantization_version': whole(2),
    'llama.block_count': whole(config.num_hidden_layers),
    'llama.context_length': whole(config.max_position_embeddings),
    'llama.embedding_length': whole(config.hidden_size),
    'llama.feed_forward_length': whole(config.intermediate_size),
    'llama.attention.head_count': whole(config.num_attention_heads),
    'llama.attention.head_count_kv': whole(config.num_key_value_heads),
    'llama.attention.layer_norm_rms_epsilon': { type: FLOAT32, value: config.rms_norm_eps },
    'llama.rope.freq_base': { type: FLOAT32, value: config.rope_theta },
    'llama.rope.dimension_count': whole(config.hidden_size / config.num_attention_heads),
    'llama.vocab_size': whole(tokens.length),
    'tokenizer.ggml.model': text('gpt2'),
    'tokenizer.ggml.pre': text('smollm'),
    'tokenizer.ggml.tokens': { type: ARRAY, subType: STRING, value: tokens },
    'tokenizer.ggml.token_type': { type: ARRAY, subType: INT32, value: tokenTypes },
    'tokenizer.ggml.merges': { type: ARRAY, subType: STRING, value: tokenizer.model.merges },
    'tokenizer.ggml.bos_token_id': whole(config.bos_token_id),
    'tokenizer.ggml.eos_token_id': whole(config.eos_token_id),
    'tokenizer.ggml.add_bos_token': { type: BOOL, value: false },
    'tokenizer.ggml.add_space_prefix': { type: BOOL, value: false },
    'tokenizer.chat_template': text(chat.chat_template),
  };
}

/** The parts of a Q8_0 GGUF file, in order. */
export function convertToGguf(files: Files): Buffer[] {
  const config = JSON.parse(files.config.toString()) as Config;
  return ggufParts(metadata(files, config), convertTensors(files.weights, config));
}
