import { retryUrlOf, withoutQuery } from '../../format/urls.ts'
import { asError } from '../../streaming/retry.ts'
import type { WorldCues } from '../../streaming/store.ts'

export interface Speaker {
  play(cue: WorldCues['audio']): void
  setVolume(volume: number): void
  dispose(): void
}

const CROSS_FADE_SECONDS = 2
const GESTURES = ['keydown', 'pointerup', 'touchend']

/** A cache may keep a 404 as long as it would the file: the browser's, which a reload replaces, or a CDN's. */
async function fetchSound(src: string): Promise<ArrayBuffer> {
  let response = await fetch(src)
  if (!response.ok) response = await fetch(src, { cache: 'reload' })
  if (!response.ok) response = await fetch(retryUrlOf(src, Math.random()), { cache: 'no-store' })
  if (!response.ok) throw new Error(`the server answered ${response.status}.`)
  return response.arrayBuffer()
}

/** Plays audio cues. A browser lets a page sound only after a gesture, so until then the music waits and sounds are dropped. */
export function createSpeaker(onError: (error: Error) => void): Speaker {
  const lifetime = new AbortController()
  const sounds = new Map<string, Promise<AudioBuffer>>()
  const tracks = new Set<HTMLAudioElement>()
  let out: GainNode | null = null
  let volume = 1
  let wanted: WorldCues['audio'] | null = null
  let playing: { src: string; element: HTMLAudioElement; gain: GainNode } | null = null

  function fade({ context, gain }: GainNode, to: number): void {
    const from = gain.value
    const now = context.currentTime
    gain
      .cancelScheduledValues(now)
      .setValueAtTime(from, now)
      .linearRampToValueAtTime(to, now + CROSS_FADE_SECONDS)
  }

  function stop(element: HTMLAudioElement): void {
    tracks.delete(element)
    element.onerror = null
    element.removeAttribute('src')
    element.load()
  }

  /** Music is streamed by an element: decoded whole, a few minutes of it would outweigh a zone. */
  function syncMusic(): void {
    const src = volume > 0 ? wanted?.src : null
    if (playing && playing.src !== src) {
      const { element, gain } = playing
      fade(gain, 0)
      setTimeout(() => {
        stop(element)
        gain.disconnect()
      }, CROSS_FADE_SECONDS * 1000)
      playing = null
    }
    if (!out || !src) return
    if (!playing) {
      const element = new Audio()
      element.crossOrigin = 'anonymous'
      element.loop = true
      element.src = src
      const gain = new GainNode(out.context, { gain: 0 })
      ;(out.context as AudioContext).createMediaElementSource(element).connect(gain).connect(out)
      element.onerror = () => {
        // The next cue or gesture tries again.
        if (playing?.element === element) playing = null
        stop(element)
        onError(new Error(`Could not play ${withoutQuery(src)}: it did not come, or this browser cannot decode it.`))
      }
      tracks.add(element)
      playing = { src, element, gain }
    }
    // It is refused while the browser still wants a gesture, and any other cause is an error of the element.
    playing.element.play().catch(() => {})
    fade(playing.gain, wanted?.volume ?? 1)
  }

  async function playSound(src: string, gain: number, to: GainNode): Promise<void> {
    const { context } = to
    if (!sounds.has(src))
      sounds.set(
        src,
        fetchSound(src).then((bytes) => context.decodeAudioData(bytes)),
      )
    const source = new AudioBufferSourceNode(context, { buffer: await sounds.get(src) })
    source.connect(new GainNode(context, { gain })).connect(to)
    source.start()
  }

  function wake(): void {
    if (!out) {
      out = new GainNode(new AudioContext(), { gain: volume })
      out.connect(out.context.destination)
    }
    // On iOS, a call or another app leaves it `interrupted`.
    if (out.context.state !== 'running') (out.context as AudioContext).resume().catch(() => {})
    if (!playing || playing.element.paused) syncMusic()
  }
  for (const name of GESTURES) window.addEventListener(name, wake, { signal: lifetime.signal, capture: true })
  document.addEventListener('visibilitychange', () => out && !document.hidden && wake(), { signal: lifetime.signal })
  if (navigator.userActivation?.hasBeenActive) wake()

  return {
    play(cue) {
      const { kind, src, volume: gain = 1 } = cue
      if (kind === 'music') {
        wanted = cue
        syncMusic()
      } else if (src && out && volume > 0) {
        playSound(src, gain, out).catch((error: unknown) => {
          sounds.delete(src)
          if (!lifetime.signal.aborted)
            onError(new Error(`Could not play ${withoutQuery(src)}: ${asError(error).message}`))
        })
      }
    },
    setVolume(to) {
      volume = to
      out?.gain.setTargetAtTime(to, out.context.currentTime, 0.03)
      syncMusic()
    },
    dispose() {
      lifetime.abort()
      for (const element of tracks) stop(element)
      void (out?.context as AudioContext | undefined)?.close()
    },
  }
}
