/**
 * A model is a GLB in a zlib stream: some hosts unpack whatever begins as gzip, which then fails its hash. Format 2 has
 * gzip, and format 1 plain GLBs.
 */
const FORMATS_BY_FIRST_BYTE = new Map<number, CompressionFormat>([
  [0x78, 'deflate'],
  [0x1f, 'gzip'],
])

export async function decompress(
  bytes: Uint8Array<ArrayBuffer>,
  format = FORMATS_BY_FIRST_BYTE.get(bytes[0]),
): Promise<ArrayBuffer> {
  if (!format) return bytes.buffer
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream(format))).arrayBuffer()
}

/** Reads JSON that may be in a zlib stream. `bytes` are all of their buffer. */
export const decodeJson = async (bytes: Uint8Array<ArrayBuffer>): Promise<unknown> =>
  JSON.parse(new TextDecoder().decode(await decompress(bytes)))
