import { readFileSync, statSync } from 'node:fs'
import { extname } from 'node:path'
import type { BakedEnvironment } from '../format/environment.ts'
import type { Ambience } from '../format/manifest.ts'
import { stripTags } from './audio/strip-tags.ts'
import { BakeError } from './bake-error.ts'
import { bakeEnvironment, withIntensity } from './environment/bake-environment.ts'
import type { FileStore } from './file-store.ts'
import { LIMITS } from './limits.ts'
import { refuseLfsPointer } from './read/read-model.ts'
import { resolveUri } from './read/resolve-uri.ts'
import { hasDaylight, type WorldSettings } from './settings.ts'
import type { SourceFile } from './sources.ts'

/** A ground of world.json, with its images as files of the store. */
export interface StoredGround {
  material: string
  images: { name: string; file: string }[]
  tile: number
}

/** A lightmap of world.json, with its image as a file of the store. */
export interface LightmapSource {
  material: string
  image: { name: string; file: string }
  intensity: number
  unlit: boolean
}

/** The files that world.json names, once they are in the store. */
export interface Media {
  grounds: StoredGround[]
  /** The world's lightmaps, and then a source file's own. */
  lightmapsOf(id: string): LightmapSource[]
  /** A source file's own ambience over the world's, or undefined if neither has any. */
  ambienceOf(id: string): Ambience | undefined
  /** The paths that were read. */
  inputs: string[]
}

const AUDIO = ['aac', 'flac', 'm4a', 'mp3', 'oga', 'ogg', 'opus', 'wav', 'webm']
const IMAGES = ['avif', 'jpeg', 'jpg', 'ktx2', 'png', 'webp']

export async function readMedia(settings: WorldSettings, origin: SourceFile | null, store: FileStore): Promise<Media> {
  const inputs: string[] = []
  const stored = new Map<string, string>()

  /** Stores a file that world.json names, and returns its name in the store. */
  function add(name: string, extensions: string[]): string {
    const known = stored.get(name)
    if (known !== undefined) return known
    if (!origin) return ''
    const { path, bytes, extension } = readMediaFile(name, extensions, origin)
    const file = store.put(bytes, extension)
    inputs.push(path)
    stored.set(name, file)
    return file
  }

  const environments = new Map<string, BakedEnvironment>()

  async function addEnvironment(name: string): Promise<void> {
    if (environments.has(name) || !origin) return
    const { path, ...image } = readMediaFile(name, ['hdr', 'exr', ...IMAGES], origin)
    inputs.push(path)
    environments.set(name, await bakeEnvironment({ ...image, label: `${origin.label}: "${name}"` }, store))
  }

  const sourcesOf = (lightmaps: WorldSettings['lightmaps'] = {}): LightmapSource[] =>
    Object.entries(lightmaps).map(([material, { texture, ...rest }]) => ({
      ...rest,
      material,
      image: { name: texture, file: add(texture, [...IMAGES, 'hdr']) },
    }))

  for (const { ambience, lightmaps } of [settings, ...settings.zones.values()]) {
    if (ambience?.music) add(ambience.music, AUDIO)
    if (ambience?.environment) await addEnvironment(ambience.environment)
    sourcesOf(lightmaps)
  }
  return {
    inputs,
    lightmapsOf: (id) => [...sourcesOf(settings.lightmaps), ...sourcesOf(settings.zones.get(id)?.lightmaps)],
    grounds: Object.entries(settings.grounds).map(([material, { textures, tile }]) => ({
      material,
      tile,
      images: textures.map((name) => ({ name, file: add(name, IMAGES) })),
    })),
    ambienceOf(id) {
      const ofWorld = settings.ambience
      const ofZone = settings.zones.get(id)?.ambience
      if (!ofWorld && !ofZone) return undefined
      const { music, time, exposure, toneMapping, environment, environmentIntensity = 1 } = { ...ofWorld, ...ofZone }
      const image = environments.get(environment ?? '')
      return {
        music: music ? stored.get(music) : undefined,
        time,
        // The page takes even an empty one for a sign of daylight.
        fog: hasDaylight(ofWorld, ofZone) ? { ...ofWorld?.fog, ...ofZone?.fog } : undefined,
        environment: image && withIntensity(image, environmentIntensity),
        exposure,
        toneMapping,
      }
    },
  }
}

/** Reads a file that world.json names, or says why it cannot be used. */
export function readMediaFile(
  name: string,
  extensions: string[],
  origin: SourceFile,
): { path: string; bytes: Buffer; extension: string } {
  const label = `${origin.label}: "${name}"`
  const path = resolveUri(name, origin, 'Put the file in the project, and name it relative to world.json.')
  const info = statSync(path)
  const extension = extname(path).slice(1).toLowerCase()
  if (!info.isFile() || !extensions.includes(extension)) {
    throw new BakeError(`${label} cannot be used there. Save it as one of .${extensions.join(', .')}.`)
  }
  if (info.size === 0) throw new BakeError(`${label} is empty. Save it again.`)
  if (info.size > LIMITS.mediaMB * 2 ** 20) {
    throw new BakeError(`${label} is over the limit of ${LIMITS.mediaMB} MB. Compress it.`)
  }
  const bytes = readFileSync(path)
  refuseLfsPointer(bytes, label)
  return { path, bytes: AUDIO.includes(extension) ? stripTags(bytes, label) : bytes, extension }
}
