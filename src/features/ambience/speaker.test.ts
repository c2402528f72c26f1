import { expect, onTestFinished, test, vi } from 'vitest'
import { serve } from '../../../fixtures/static-site.ts'
import { createSpeaker } from './speaker.ts'

test('a sound is fetched past a cached 404, and one that is really missing is reported as such', async () => {
  const site = await serve('fixtures/release-0.1/zones')
  const decoded = []
  class AudioNode {
    constructor(context) {
      this.context = context
    }
    connect = (next) => next
    start() {}
  }
  class AudioContext {
    state = 'running'
    decodeAudioData = (bytes) => decoded.push(Buffer.from(bytes).toString('ascii', 0, 4))
    close() {}
  }
  const globals = {
    window: new EventTarget(),
    document: new EventTarget(),
    navigator: { userActivation: { hasBeenActive: true } },
    AudioContext,
    GainNode: AudioNode,
    AudioBufferSourceNode: AudioNode,
  }
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value)
  const errors = []
  const speaker = createSpeaker(({ message }) => errors.push(message))
  onTestFinished(() => {
    speaker.dispose()
    site.close()
    vi.unstubAllGlobals()
  })

  site.intercept = (_, response) => response.req.url.endsWith('.ogg') && Boolean(response.writeHead(404).end())
  for (const file of ['chime.ogg', 'gone.ogg?key=1']) speaker.play({ kind: 'sound', src: site.url + file })
  await expect.poll(() => decoded.length + errors.length, { timeout: 60_000 }).toBe(2)
  expect(decoded).toEqual(['OggS'])
  expect(errors).toEqual([`Could not play ${site.url}gone.ogg: the server answered 404.`])
})
