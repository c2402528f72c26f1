const KEPT = ['fmt ', 'fact', 'data']

function chunk(id: string, content: Buffer): Buffer {
  const header = Buffer.from(`${id}size`)
  header.writeUInt32LE(content.length, 4)
  return Buffer.concat([header, content, Buffer.alloc(content.length % 2)])
}

/** Keeps the format and the samples. RF64 becomes plain RIFF. */
export function stripWave(bytes: Buffer): Buffer {
  const chunks = new Map<string, Buffer>()
  for (let at = 12; at + 8 <= bytes.length; ) {
    const id = bytes.toString('latin1', at, at + 4)
    let size = bytes.readUInt32LE(at + 4)
    // RF64 has the size elsewhere, and a recorder that streams its file leaves it at 0 or at the most.
    if (id === 'data') size = chunks.get('ds64')?.readUInt32LE(8) || size || bytes.length
    if (!chunks.has(id)) chunks.set(id, bytes.subarray(at + 8, at + 8 + size))
    at += 8 + size
    // Not every program pads a chunk of odd size.
    if (size % 2 === 1 && bytes[at] <= 0x20) at++
  }
  if (!chunks.has('fmt ') || !chunks.has('data')) throw new Error('it has no sound')
  const kept = KEPT.filter((id) => chunks.has(id)).map((id) => chunk(id, chunks.get(id) as Buffer))
  return chunk('RIFF', Buffer.concat([Buffer.from('WAVE'), ...kept]))
}
