// Music is published without its tags, which name people, places, dates and files. Each format's module keeps only the
// parts that playing needs. The encoded sound is copied as it is, with all that says where it begins and ends.
import { BakeError } from '../bake-error.ts'
import { stripFlac } from './flac.ts'
import { afterId3 } from './id3.ts'
import { stripMatroska } from './matroska.ts'
import { stripMp4 } from './mp4.ts'
import { stripMpeg } from './mpeg.ts'
import { stripOgg } from './ogg.ts'
import { stripWave } from './wave.ts'

const CONTAINERS: [start: RegExp, strip: (bytes: Buffer) => Buffer][] = [
  [/^(RIFF|RF64|BW64).{4}WAVE/s, stripWave],
  [/^OggS/, stripOgg],
  [/^fLaC/, stripFlac],
  [/^.{4}ftyp/s, stripMp4],
  [/^.E\xdf\xa3/s, stripMatroska],
]

/** Goes by the content, as browsers do, and not by the file's name. */
export function stripTags(file: Buffer, label: string): Buffer {
  // Taggers put ID3 in front of any format.
  const bytes = file.subarray(afterId3(file, 0))
  const strip = CONTAINERS.find(([start]) => start.test(bytes.toString('latin1', 0, 12)))?.[1]
  try {
    return strip ? strip(bytes) : stripMpeg(file)
  } catch (error) {
    const cause = error instanceof RangeError ? 'it is cut short or damaged' : (error as Error).message
    throw new BakeError(`${label} cannot be used as music: ${cause}. Export it again.`)
  }
}
