import { expect, onTestFinished, test, vi } from 'vitest'
import { serve } from '../../../fixtures/static-site.ts'
import { createSpeaker } from './speaker.ts'

/** A speaker in a page with WebKit's rules. An element plays only if it was loaded or played during some gesture. */
function speakerInSafari({ hasBeenActive = false } = {}) {
  const page = { decoded: [], errors: [], elements: [], isInGesture: false }
  class Audio {
    paused = true
    constructor() {
      page.elements.push(this)
    }
    load() {
      this.isUnlocked ||= page.isInGesture
      this.paused = true
    }
    async play() {
      this.isUnlocked ||= page.isInGesture
      if (!this.isUnlocked) throw new DOMException('', 'NotAllowedError')
      this.paused = false
    }
    removeAttribute = (name) => delete this[name]
  }
  class AudioParam {
    cancelScheduledValues = () => this
    setValueAtTime = () => this
    setTargetAtTime = (value) => Object.assign(this, { value })
    linearRampToValueAtTime = this.setTargetAtTime
  }
  class AudioNode {
    constructor(context, { gain = 1 } = {}) {
      this.context = context
      this.gain = Object.assign(new AudioParam(), { value: gain })
    }
    connect = (next) => (this.next = next)
    start() {}
  }
  class AudioContext {
    state = 'running'
    decodeAudioData = (bytes) => page.decoded.push(Buffer.from(bytes).toString('ascii', 0, 4))
    createMediaElementSource(element) {
      expect(element.node).toBe(undefined)
      element.node = new AudioNode(this)
      return element.node
    }
    close() {}
  }
  const globals = {
    window: new EventTarget(),
    document: new EventTarget(),
    navigator: { userActivation: { hasBeenActive } },
    Audio,
    AudioContext,
    GainNode: AudioNode,
    AudioBufferSourceNode: AudioNode,
  }
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value)
  const speaker = createSpeaker({ onError: ({ message }) => page.errors.push(message) })
  onTestFinished(() => {
    speaker.dispose()
    vi.unstubAllGlobals()
    vi.useRealTimers()
  })
  const gainOf = (node) => (node ? node.gain.value * gainOf(node.next) : 1)
  return Object.assign(page, {
    speaker,
    music: (src, volume) => speaker.play({ kind: 'music', src, volume }),
    /** The end of a drag is the same event as that of a tap, and is no gesture. */
    touch({ isTap = true } = {}) {
      page.isInGesture = isTap
      window.dispatchEvent(new Event('touchend'))
      page.isInGesture = false
    },
    /** The tracks that play, with the volume that each is fading to. An element's own volume does not count on iOS. */
    heard: () =>
      Object.fromEntries(page.elements.filter((each) => !each.paused).map((each) => [each.src, gainOf(each.node)])),
  })
}

test.each([
  ['before any music', {}, ({ touch }) => touch()],
  ['while music waits', {}, ({ touch, music }) => [music('first'), touch()]],
  ['while muted', {}, ({ touch, speaker }) => [speaker.setVolume(0), touch(), speaker.setVolume(1)]],
  ['after a drag', {}, ({ touch, music }) => [touch({ isTap: false }), music('first'), music('second'), touch()]],
  ['in a page that was active before', { hasBeenActive: true }, ({ touch, music }) => [music('first'), touch()]],
])('in Safari, one tap %s lets every later track play', (_, options, begin) => {
  vi.useFakeTimers()
  const page = speakerInSafari(options)
  begin(page)
  for (const src of ['a', 'b', 'c', 'd', 'e', null, 'f']) {
    page.music(src, 0.5)
    vi.runAllTimers()
    expect(page.heard()).toEqual(src ? { [src]: 0.5 } : {})
  }
  page.speaker.setVolume(0.5)
  expect(page.heard()).toEqual({ f: 0.25 })
})

test('tracks that follow quickly cross-fade, and one that comes back is not stopped', () => {
  vi.useFakeTimers()
  const { touch, music, heard, speaker } = speakerInSafari()
  touch()
  for (const src of ['a', 'b', 'c', 'd', 'c']) music(src)
  touch()
  expect(heard()).toEqual({ b: 0, c: 1, d: 0 })
  vi.runAllTimers()
  expect(heard()).toEqual({ c: 1 })
  speaker.dispose()
  expect(heard()).toEqual({})
})

test('a track that fails is reported, and tried again at the next gesture', () => {
  const { touch, music, heard, elements, errors } = speakerInSafari()
  const src = 'http://page/a.wav?key=1'
  touch()
  music(src)
  elements.find((each) => each.src === src).onerror()
  expect([heard(), errors]).toEqual([{}, [expect.stringContaining('Could not play http://page/a.wav:')]])
  touch()
  expect(heard()).toEqual({ [src]: 1 })
})

test('a sound is fetched past a cached 404, and one that is really missing is reported as such', async () => {
  const site = await serve('fixtures/release-0.1/zones')
  onTestFinished(() => site.close())
  const { speaker, decoded, errors } = speakerInSafari({ hasBeenActive: true })
  site.intercept = (_, response) => response.req.url.endsWith('.ogg') && Boolean(response.writeHead(404).end())
  for (const file of ['chime.ogg', 'gone.ogg?key=1']) speaker.play({ kind: 'sound', src: site.url + file })
  await expect.poll(() => decoded.length + errors.length, { timeout: 60_000 }).toBe(2)
  expect(decoded).toEqual(['OggS'])
  expect(errors).toEqual([`Could not play ${site.url}gone.ogg: the server answered 404.`])
})
