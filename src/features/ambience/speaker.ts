import type { WorldCues } from '../../world/api/index.ts'
import { asError, retryUrlOf, withoutQuery } from '../../world/api/index.ts'
import { createMusicPlayer, type MusicEvents, type MusicPlayer } from './music-player.ts'

export interface Speaker {
  play(cue: WorldCues['audio']): void
  setVolume(volume: number): void
  dispose(): void
}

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
export function createSpeaker(events: MusicEvents): Speaker {
  const lifetime = new AbortController()
  const sounds = new Map<string, Promise<AudioBuffer>>()
  let out: GainNode | null = null
  let music: MusicPlayer | null = null
  let volume = 1
  let wanted: WorldCues['audio'] | null = null

  const syncMusic = (): void => music?.play((volume > 0 && wanted?.src) || null, wanted?.volume ?? 1)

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

  function resumeAudio(): void {
    if (!out) {
      const context = new AudioContext()
      out = new GainNode(context, { gain: volume })
      out.connect(context.destination)
      music = createMusicPlayer(context, out, events)
    }
    // On iOS, a call or another app leaves it `interrupted`.
    if (out.context.state !== 'running') (out.context as AudioContext).resume().catch(() => {})
    if (music?.isIdle) syncMusic()
  }

  function onGesture(event: Event): void {
    if ((event as KeyboardEvent).repeat) return
    resumeAudio()
    music?.unlock()
  }

  for (const name of GESTURES) window.addEventListener(name, onGesture, { signal: lifetime.signal, capture: true })
  document.addEventListener('visibilitychange', () => out && !document.hidden && resumeAudio(), {
    signal: lifetime.signal,
  })
  if (navigator.userActivation?.hasBeenActive) resumeAudio()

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
            events.onError(new Error(`Could not play ${withoutQuery(src)}: ${asError(error).message}`), src)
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
      music?.dispose()
      void (out?.context as AudioContext | undefined)?.close()
    },
  }
}
