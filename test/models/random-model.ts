import { writeFileSync } from 'node:fs';
import { GGMLQuantizationType, GGUFValueType } from '@huggingface/gguf';
import { ggufParts } from '../../scripts/setup/gguf-parts.ts';

const { ARRAY, BOOL, FLOAT32, INT32, STRING, UINT32 } = GGUFValueType;
const text = (value) => ({ type: STRING, value });
const whole = (value) => ({ type: UINT32, value });
const list = (subType, value) => ({ type: ARRAY, subType, value });

const [WIDTH, HEAD, HEADS, EXPERTS] = [64, 32, 2, 2];
export const SLIDING_WINDOW_TOKENS = 128;
const CONTROL = [
  '<|im_start|>',
  '<|im_end|>',
  '<|start|>',
  '<|end|>',
  '<|message|>',
  '<|channel|>',
  '<|return|>',
  '<|call|>',
];
const TOKENS = [
  ...CONTROL,
  ...Array.from(
    { length: 256 },
    (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`,
  ),
  '\u2581',
];

const square = [WIDTH, WIDTH];
const attention = { attn_q: square, attn_k: square, attn_v: square, attn_output: square };
const experts = {
  attn_norm: [WIDTH],
  post_attention_norm: [WIDTH],
  ffn_gate_inp: [EXPERTS, WIDTH],
  ffn_gate_exps: [EXPERTS, ...square],
  ffn_up_exps: [EXPERTS, ...square],
  ffn_down_exps: [EXPERTS, ...square],
};
const weights = (shapes) =>
  Object.entries(shapes).map(([name, shape]) => [`${name}.weight`, shape]);
const biases = (shapes) =>
  Object.entries(shapes)
    .filter(([, shape]) => shape.length > 1)
    .map(([name, shape]) => [`${name}.bias`, shape.slice(0, -1)]);
const mixture = {
  expert_count: whole(EXPERTS),
  expert_used_count: whole(EXPERTS),
  expert_feed_forward_length: whole(WIDTH),
};

/** Tensors and settings as llama.cpp's `src/models` reads them. */
const ARCHITECTURES = {
  llama: {
    name: 'Random',
    settings: {},
    layer: () =>
      weights({
        ...attention,
        attn_norm: [WIDTH],
        ffn_norm: [WIDTH],
        ffn_gate: square,
        ffn_up: square,
        ffn_down: square,
      }),
  },
  /** Every other layer sees only a sliding window. */
  'gpt-oss': {
    name: 'gpt-oss',
    settings: { ...mixture, 'attention.sliding_window': whole(SLIDING_WINDOW_TOKENS) },
    layer() {
      const matrices = { ...attention, ...experts };
      return [...weights({ ...matrices, attn_sinks: [HEADS] }), ...biases(matrices)];
    },
  },
  /** Qwen3.5 and 3.6: three layers in four are recurrent. */
  qwen35moe: {
    name: 'Qwen3.6',
    settings: {
      ...mixture,
      'rope.dimension_sections': list(INT32, [6, 5, 5, 0]),
      'ssm.conv_kernel': whole(4),
      'ssm.inner_size': whole(WIDTH),
      'ssm.state_size': whole(HEAD),
      'ssm.time_step_rank': whole(HEADS),
      'ssm.group_count': whole(HEADS),
    },
    layer(index) {
      const shared = {
        ffn_gate_inp_shexp: [WIDTH],
        ffn_gate_shexp: square,
        ffn_up_shexp: square,
        ffn_down_shexp: square,
      };
      const gated = {
        ...attention,
        attn_q: [2 * WIDTH, WIDTH],
        attn_q_norm: [HEAD],
        attn_k_norm: [HEAD],
      };
      const recurrent = {
        attn_qkv: [3 * WIDTH, WIDTH],
        attn_gate: square,
        ssm_conv1d: [3 * WIDTH, 4],
        ssm_alpha: [HEADS, WIDTH],
        ssm_beta: [HEADS, WIDTH],
        ssm_norm: [HEAD],
        ssm_out: square,
      };
      if (index % 4 === 3) return weights({ ...experts, ...shared, ...gated });
      return [
        ...weights({ ...experts, ...shared, ...recurrent }),
        ['ssm_dt.bias', [HEADS]],
        ['ssm_a', [HEADS]],
      ];
    },
  },
};

function randomTensors(layer, layerCount) {
  const embedding = [TOKENS.length, WIDTH];
  const layers = Array.from({ length: layerCount }, (_, index) =>
    layer(index).map(([name, shape]) => [`blk.${index}.${name}`, shape]),
  );
  let seed = 1;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2 ** 30 - 1;
  const ends = weights({ token_embd: embedding, output_norm: [WIDTH], output: embedding });
  return [...ends, ...layers.flat()].map(([name, shape]) => {
    const values = new Float32Array(shape.reduce((a, b) => a * b)).map(() => {
      // A recurrent layer that forgets slowly, so that a wrong state shows.
      if (name.endsWith('ssm_a')) return -0.01;
      return name.includes('norm') ? 1 : random() / 4;
    });
    return { name, shape, type: GGMLQuantizationType.F32, bytes: Buffer.from(values.buffer) };
  });
}

/**
 * Writes a model of about 1 MB with seeded random weights, whose tokens are bytes. It says nothing
 * useful, but its cache behaves as a large one's does. Returns the paths of its parts.
 */
export function writeRandomModel(stem, architecture, options = {}) {
  const { parts = 1, layers = 4, contextTokens = 32_768, template } = options;
  const { name, settings, layer } = ARCHITECTURES[architecture];
  const sizes = {
    block_count: whole(layers),
    context_length: whole(contextTokens),
    embedding_length: whole(WIDTH),
    feed_forward_length: whole(WIDTH),
    'attention.head_count': whole(HEADS),
    'attention.head_count_kv': whole(HEADS),
    'attention.layer_norm_rms_epsilon': { type: FLOAT32, value: 1e-5 },
    ...settings,
  };
  const tokenType = (token) => (CONTROL.includes(token) ? 3 : token.startsWith('<') ? 6 : 1);
  const metadata = {
    'general.architecture': text(architecture),
    'general.name': text(name),
    ...Object.fromEntries(
      Object.entries(sizes).map(([key, value]) => [`${architecture}.${key}`, value]),
    ),
    'tokenizer.ggml.model': text('llama'),
    'tokenizer.ggml.tokens': list(STRING, TOKENS),
    'tokenizer.ggml.token_type': list(INT32, TOKENS.map(tokenType)),
    'tokenizer.ggml.bos_token_id': whole(0),
    'tokenizer.ggml.eos_token_id': whole(1),
    'tokenizer.ggml.add_bos_token': { type: BOOL, value: false },
    'tokenizer.ggml.add_space_prefix': { type: BOOL, value: false },
    ...(template && { 'tokenizer.chat_template': text(template) }),
  };
  const tensors = randomTensors(layer, layers);
  const digits = (number) => String(number).padStart(5, '0');
  return Array.from({ length: parts }, (_, part) => {
    // As llama-gguf-split writes them: only the first part describes the model.
    const split = parts > 1 && {
      'split.no': { type: GGUFValueType.UINT16, value: part },
      'split.count': { type: GGUFValueType.UINT16, value: parts },
      'split.tensors.count': { type: INT32, value: tensors.length },
    };
    const file = `${stem}${split ? `-${digits(part + 1)}-of-${digits(parts)}` : ''}.gguf`;
    const held = tensors.filter(
      (_, index) => Math.floor((index * parts) / tensors.length) === part,
    );
    writeFileSync(file, Buffer.concat(ggufParts({ ...(part === 0 && metadata), ...split }, held)));
    return file;
  });
}
