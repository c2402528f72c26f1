// Four loops and a few sounds, synthesised. They are WAV, which every browser plays: older Safari has no Ogg, and
// MP3 and AAC pad both ends with silence, which is a gap in a loop.
import { mkdirSync, writeFileSync } from 'node:fs'
import { hash, seeded } from '../art/nature.ts'
import { TAU } from './shapes.ts'

/** These voices have next to nothing above half of this. */
const RATE = 16_000

/** A sample of a note, from its phase in radians and its age in seconds. */
type Voice = (phase: number, age: number, length: number) => number

const pluck: Voice = (phase, age) =>
  Math.sin(phase + 1.2 * Math.exp(-9 * age) * Math.sin(2 * phase)) * Math.exp(-3.2 * age)
const bell: Voice = (phase, age) =>
  (Math.sin(phase) + 0.3 * Math.sin(2.76 * phase) * Math.exp(-4 * age)) * Math.exp(-1.8 * age)
const flute: Voice = (phase, age, length) =>
  (Math.sin(phase + 0.3 * Math.sin(30 * age)) + 0.15 * Math.sin(2 * phase)) *
  Math.min(1, age * 14) *
  (1 - age / length) *
  0.7
const pad: Voice = (phase, age, length) =>
  (Math.sin(phase) + Math.sin(1.004 * phase)) * Math.sin((Math.PI * age) / length) * 0.5
const thud: Voice = (phase, age) =>
  (Math.sin(phase / (1 + 5 * age)) + (hash(Math.round(age * RATE), 0) - 0.5) * Math.exp(-40 * age)) *
  Math.exp(-14 * age)
const bubble: Voice = (phase, age) => Math.sin(phase * (1 + 5 * age)) * Math.exp(-26 * age)

/** Adds a note, by its MIDI number. What rings past the end comes in at the start, so that a loop has no seam. */
function play(track: Float32Array, voice: Voice, note: number, start: number, length: number, gain: number): void {
  const step = (TAU * 440 * 2 ** ((note - 69) / 12)) / RATE
  for (let i = 0, count = length * RATE; i < count; i++) {
    const edge = Math.min(1, i / 60, (count - i) / 400)
    track[(Math.round(start * RATE) + i) % track.length] += gain * edge * voice(i * step, i / RATE, length)
  }
}

interface Piece {
  key: number
  scale: number[]
  /** A degree of the scale for each bar. */
  chords: number[]
  beat: number
  lead: Voice
  /** The share of beats that have a note of the tune. */
  busy: number
}

const [MAJOR, DORIAN] = [
  [0, 2, 4, 5, 7, 9, 11],
  [0, 2, 3, 5, 7, 9, 10],
]
const PIECES: Record<string, Piece> = {
  village: { key: 55, scale: MAJOR, chords: [0, 3, 0, 4, 5, 3, 4, 0], beat: 0.28, lead: flute, busy: 0.7 },
  meadows: { key: 53, scale: MAJOR, chords: [0, 5, 3, 4, 0, 2, 3, 0], beat: 0.38, lead: pluck, busy: 0.55 },
  wilds: { key: 50, scale: DORIAN, chords: [0, 2, 6, 3, 0, 2, 3, 0], beat: 0.44, lead: flute, busy: 0.4 },
  depths: { key: 45, scale: DORIAN, chords: [0, 0, 2, 0, 4, 2, 6, 0], beat: 0.55, lead: bell, busy: 0.25 },
}

function compose({ key, scale, chords, beat, lead, busy }: Piece): Float32Array {
  const bars = [...chords, ...chords]
  const track = new Float32Array(Math.round(bars.length * 6 * beat * RATE))
  const noteOf = (degree: number): number => key + 12 * Math.floor(degree / 7) + scale[degree % 7]
  for (const [bar, chord] of bars.entries()) {
    const start = bar * 6 * beat
    // Each half of the loop has two motifs, which follow the chords.
    const random = seeded(key + (bar % 2) + 2 * Math.floor(bar / 8))
    play(track, pad, noteOf(chord) - 12, start, 7 * beat, 0.16)
    for (let i = 0, step = 2; i < 6; i++) {
      play(track, pluck, noteOf(chord + [0, 4, 7, 9, 7, 4][i]), start + i * beat, 1.4, 0.07)
      step = i % 3 ? Math.max(0, step + (random() < 0.5 ? 1 : -1)) : 2 * Math.floor(random() * 3)
      if (i === 0 || random() < busy)
        play(track, lead, noteOf(7 + chord + step), start + i * beat, lead === bell ? 3 : 2 * beat, 0.15)
    }
  }
  const echo = Math.round(1.5 * beat * RATE)
  return track.map(
    (sample, i) => sample + 0.28 * (track.at(i - echo) as number) + 0.1 * (track.at(i - 2 * echo) as number),
  )
}

const SOUNDS: Record<string, [voice: Voice, notes: number[], gap: number]> = {
  chime: [bell, [79, 83, 86], 0.07],
  hit: [thud, [45, 38], 0.04],
  kick: [thud, [52], 0],
  talk: [bubble, [60, 64, 62], 0.08],
  bubbles: [bubble, [55, 62, 57, 66, 59, 69, 64], 0.11],
}

/** Mono, 16-bit PCM. */
function save(path: string, samples: Float32Array): void {
  const file = Buffer.alloc(44 + 2 * samples.length)
  file.write('RIFF', 0)
  file.writeUInt32LE(file.length - 8, 4)
  file.write('WAVEfmt ', 8)
  file.writeUInt32LE(16, 16) // Bytes of format.
  file.writeUInt16LE(1, 20) // PCM.
  file.writeUInt16LE(1, 22) // Channels.
  file.writeUInt32LE(RATE, 24)
  file.writeUInt32LE(2 * RATE, 28) // Bytes a second.
  file.writeUInt16LE(2, 32) // Bytes a sample.
  file.writeUInt16LE(16, 34) // Bits a sample.
  file.write('data', 36)
  file.writeUInt32LE(2 * samples.length, 40)
  for (const [i, sample] of samples.entries()) file.writeInt16LE(Math.round(32_767 * sample), 44 + 2 * i)
  writeFileSync(path, file)
}

export function writeMusic(folder: string): void {
  mkdirSync(folder, { recursive: true })
  for (const [name, piece] of Object.entries(PIECES)) save(`${folder}/${name}.wav`, compose(piece))
}

export function writeSounds(folder: string): void {
  for (const [name, [voice, notes, gap]] of Object.entries(SOUNDS)) {
    const length = voice === bell ? 1.2 : 0.35
    const track = new Float32Array(Math.ceil((length + gap * notes.length) * RATE))
    for (const [i, note] of notes.entries()) play(track, voice, note, i * gap, length, 0.3)
    save(`${folder}/${name}.wav`, track)
  }
}
