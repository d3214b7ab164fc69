/**
 * A language model small enough to write by hand. Its one block is all zeros, so the next token depends
 * only on the last one: a trigger token is followed by a phrase, and everything else by the end of text.
 */
const WIDTH = 64
const ALIGNMENT = 32
const [UINT32, INT32, FLOAT32, STRING, ARRAY] = [4, 5, 6, 8, 9]
const [UNKNOWN, CONTROL, USER_DEFINED, BYTE] = [2, 3, 4, 6]
const END_OF_TEXT = 2

function bytes(size, write) {
  const buffer = Buffer.alloc(size)
  write(buffer)
  return buffer
}
const uint32 = n => bytes(4, buffer => buffer.writeUInt32LE(n))
const uint64 = n => bytes(8, buffer => buffer.writeBigUInt64LE(BigInt(n)))
const float32 = n => bytes(4, buffer => buffer.writeFloatLE(n))
const string = text => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)])
const ENCODE = { [UINT32]: uint32, [INT32]: uint32, [FLOAT32]: float32, [STRING]: string }
const padded = buffer => Buffer.concat([buffer], Math.ceil(buffer.length / ALIGNMENT) * ALIGNMENT)

function entry([key, type, value]) {
  const encoded = Array.isArray(value)
    ? [uint32(ARRAY), uint32(type), uint64(value.length), ...value.map(ENCODE[type])]
    : [uint32(type), ENCODE[type](value)]
  return Buffer.concat([string(key), ...encoded])
}

/** A float32 tensor whose rows are WIDTH long; with no `rows`, a vector. */
function tensor(name, rows, valueAt = (_row, _column) => 0) {
  const values = Float32Array.from({ length: (rows ?? 1) * WIDTH }, (_, i) =>
    valueAt(Math.floor(i / WIDTH), i % WIDTH),
  )
  return {
    name: `${name}.weight`,
    shape: rows ? [WIDTH, rows] : [WIDTH],
    data: padded(Buffer.from(values.buffer)),
  }
}

function gguf(metadata, tensors) {
  let offset = 0
  const descriptions = tensors.flatMap(({ name, shape, data }) => {
    offset += data.length
    return [string(name), uint32(shape.length), ...shape.map(uint64), uint32(0), uint64(offset - data.length)]
  })
  const head = [Buffer.from('GGUF'), uint32(3), uint64(tensors.length), uint64(metadata.length)]
  const header = padded(Buffer.concat([...head, ...metadata.map(entry), ...descriptions]))
  return Buffer.concat([header, ...tensors.map(({ data }) => data)])
}

/** A GGUF file that answers a prompt ending in a key of `script` with that key's phrase. */
export function scriptedModel(script: Record<string, string>) {
  const [triggers, phrases] = [Object.keys(script), Object.values(script)]
  const vocabulary = [
    ['<unk>', UNKNOWN],
    ['<s>', CONTROL],
    ['</s>', CONTROL],
    ...Array.from({ length: 256 }, (_, n) => [`<0x${n.toString(16).toUpperCase().padStart(2, '0')}>`, BYTE]),
    ...[...triggers, ...phrases].map(text => [text, USER_DEFINED]),
  ]
  const tokens = vocabulary.map(([text]) => text)
  // Trigger N lights dimension N + 1, and any other token dimension 0.
  const dimensionOf = token => triggers.indexOf(tokens[token]) + 1
  const successors = [END_OF_TEXT, ...phrases.map(phrase => tokens.indexOf(phrase))]
  const metadata = [
    ['general.architecture', STRING, 'llama'],
    ['general.file_type', UINT32, 0],
    ['llama.block_count', UINT32, 1],
    ['llama.context_length', UINT32, 8192],
    ['llama.embedding_length', UINT32, WIDTH],
    ['llama.feed_forward_length', UINT32, WIDTH],
    ['llama.attention.head_count', UINT32, 1],
    ['llama.attention.head_count_kv', UINT32, 1],
    ['llama.attention.layer_norm_rms_epsilon', FLOAT32, 1e-5],
    ['tokenizer.ggml.model', STRING, 'llama'],
    ['tokenizer.ggml.tokens', STRING, tokens],
    ['tokenizer.ggml.scores', FLOAT32, tokens.map(() => 0)],
    ['tokenizer.ggml.token_type', INT32, vocabulary.map(([, type]) => type)],
    ['tokenizer.ggml.bos_token_id', UINT32, 1],
    ['tokenizer.ggml.eos_token_id', UINT32, END_OF_TEXT],
  ]
  const silent = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down']
  return gguf(metadata, [
    tensor('token_embd', tokens.length, (token, column) => Number(column === dimensionOf(token))),
    tensor('output', tokens.length, (token, column) => (successors[column] === token ? 10 : 0)),
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map(name => tensor(name, undefined, () => 1)),
    ...silent.map(name => tensor(`blk.0.${name}`, WIDTH)),
  ])
}
