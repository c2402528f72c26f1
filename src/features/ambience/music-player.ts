import { withoutQuery } from '../../world/api/index.ts'

/** Loops one track at a time, and cross-fades to the next. */
export interface MusicPlayer {
  /** No track is playing: there is none, it has failed, or the browser has refused or paused it. */
  readonly isIdle: boolean
  /** With no `src`, fades to silence. */
  play(src: string | null, volume: number): void
  /** Call during each gesture. A page cannot tell which of its events the browser has counted as one. */
  unlock(): void
  dispose(): void
}

export interface MusicEvents {
  /** Enough of a track has come that it plays to its end. */
  onBuffered(src: string): void
  onError(error: Error, src: string): void
}

/** Music is streamed by an element: decoded whole, a few minutes of it would outweigh a zone. */
interface Channel {
  element: HTMLAudioElement
  /** iOS ignores an element's own `volume`. */
  gain: AudioParam
  src: string | null
  stopTimer?: ReturnType<typeof setTimeout>
}

const CROSS_FADE_SECONDS = 2
/** One track fades in while two fade out. */
const CHANNEL_COUNT = 3

function stop(channel: Channel): void {
  clearTimeout(channel.stopTimer)
  channel.src = null
  channel.element.removeAttribute('src')
  channel.element.load()
  channel.gain.cancelScheduledValues(0).value = 0
}

/** It is refused while the browser still wants a gesture, and any other cause is an error of the element. */
const start = ({ element }: Channel): void => void element.play().catch(() => {})

/**
 * WebKit lets an element play only once its own `load` or `play` has been called during a gesture, and then with any
 * source. A zone's music begins without a gesture, so the elements are made at the start and used again.
 */
export function createMusicPlayer(context: AudioContext, out: AudioNode, events: MusicEvents): MusicPlayer {
  /** The one that was used last is last. */
  const channels = Array.from({ length: CHANNEL_COUNT }, createChannel)
  let current: Channel | null = null

  function createChannel(): Channel {
    const element = new Audio()
    element.crossOrigin = 'anonymous'
    element.loop = true
    const node = new GainNode(context, { gain: 0 })
    context.createMediaElementSource(element).connect(node).connect(out)
    const channel: Channel = { element, gain: node.gain, src: null }
    element.oncanplaythrough = () => events.onBuffered(element.src)
    element.onerror = () => {
      const { src } = element
      // The next cue or gesture tries again.
      if (current === channel) current = null
      stop(channel)
      const message = `Could not play ${withoutQuery(src)}: it did not come, or this browser cannot decode it.`
      events.onError(new Error(message), src)
    }
    return channel
  }

  function fade({ gain }: Channel, to: number): void {
    const from = gain.value
    const now = context.currentTime
    gain
      .cancelScheduledValues(now)
      .setValueAtTime(from, now)
      .linearRampToValueAtTime(to, now + CROSS_FADE_SECONDS)
  }

  /** A track that is still fading out comes back where it is. Any other takes the channel that has rested longest. */
  function channelFor(src: string): Channel {
    const channel = channels.find((each) => each.src === src) ?? channels[0]
    channels.push(...channels.splice(channels.indexOf(channel), 1))
    clearTimeout(channel.stopTimer)
    if (channel.src !== src) {
      stop(channel)
      channel.src = src
      channel.element.src = src
    }
    return channel
  }

  return {
    play(src, volume) {
      if (current && current.src !== src) {
        fade(current, 0)
        current.stopTimer = setTimeout(stop, CROSS_FADE_SECONDS * 1000, current)
      }
      current = src ? channelFor(src) : null
      if (!current) return
      start(current)
      fade(current, volume)
    },
    unlock() {
      for (const channel of channels) {
        if (channel.src) start(channel)
        else channel.element.load()
      }
    },
    get isIdle() {
      return current === null || current.element.paused
    },
    dispose() {
      for (const channel of channels) stop(channel)
    },
  }
}
