import { readFileSync, statSync } from 'node:fs'
import { extname } from 'node:path'
import type { Ambience } from '../format/manifest.ts'
import { BakeError } from './bake-error.ts'
import type { FileStore } from './file-store.ts'
import { LIMITS } from './limits.ts'
import { refusePointer } from './read/read-model.ts'
import { resolveUri } from './read/resolve-uri.ts'
import type { WorldSettings } from './settings.ts'
import type { SourceFile } from './sources.ts'

/** A ground of world.json, with its images as files of the store. */
export interface GroundSource {
  material: string
  images: { name: string; file: string }[]
  tile: number
}

/** The files that world.json names, once they are in the store. */
export interface Media {
  grounds: GroundSource[]
  /** A source file's own ambience over the world's, or undefined if neither has any. */
  ambienceOf(id: string): Ambience | undefined
  /** The paths that were read. */
  inputs: string[]
}

const AUDIO = ['aac', 'flac', 'm4a', 'mp3', 'oga', 'ogg', 'opus', 'wav', 'webm']
const IMAGES = ['avif', 'jpeg', 'jpg', 'ktx2', 'png', 'webp']

export function readMedia(settings: WorldSettings, origin: SourceFile | null, store: FileStore): Media {
  const inputs: string[] = []
  const stored = new Map<string, string>()

  function take(name: string, kinds: string[]): string {
    if (stored.has(name) || !origin) return stored.get(name) ?? ''
    const label = `${origin.label}: "${name}"`
    const path = resolveUri(name, origin, 'Put the file in the project, and name it relative to world.json.')
    const [info, extension] = [statSync(path), extname(path).slice(1).toLowerCase()]
    if (!info.isFile() || !kinds.includes(extension))
      throw new BakeError(`${label} cannot be used there. Save it as one of .${kinds.join(', .')}.`)
    if (info.size === 0) throw new BakeError(`${label} is empty. Save it again.`)
    if (info.size > LIMITS.mediaMB * 2 ** 20)
      throw new BakeError(`${label} is over the limit of ${LIMITS.mediaMB} MB. Compress it.`)
    const bytes = readFileSync(path)
    refusePointer(bytes, label)
    inputs.push(path)
    stored.set(name, store.put(bytes, extension))
    return take(name, kinds)
  }

  for (const { ambience } of [settings, ...settings.zones.values()]) if (ambience?.music) take(ambience.music, AUDIO)
  return {
    inputs,
    grounds: Object.entries(settings.grounds).map(([material, { textures, tile }]) => ({
      material,
      tile,
      images: textures.map((name) => ({ name, file: take(name, IMAGES) })),
    })),
    ambienceOf(id) {
      const [all, own] = [settings.ambience, settings.zones.get(id)?.ambience]
      if (!all && !own) return undefined
      const { music, time } = { ...all, ...own }
      return { music: music ? stored.get(music) : undefined, time, fog: { ...all?.fog, ...own?.fog } }
    },
  }
}
