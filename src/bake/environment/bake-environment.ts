// An environment is blurred here and not in the page, where that would cost programs and a stall.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type BakedEnvironment, ENVIRONMENT_MAP } from '../../format/environment.ts'
import { fromLight } from '../../format/mipmaps.ts'
import { BAKER_VERSION } from '../baker-version.ts'
import { digest, type FileStore } from '../file-store.ts'
import { fromPixels } from '../read/pixels.ts'
import { writeAtomically } from '../write-file.ts'
import { blurred, halved, harmonicsOf, type Panorama } from './panorama.ts'
import { readPanorama } from './read-panorama.ts'

/** A texel of so many times the mean light has an alpha of 1. A lamp can be 255 times as bright again. */
const WHITE = 8

/** See `ENVIRONMENT_MAP`. The second level's roughness blurs less than its texels do. */
function levelsOf(panorama: Panorama): Panorama[] {
  const last = ENVIRONMENT_MAP.levels - 1
  const sizes = [panorama]
  while (sizes.length <= last) sizes.push(halved(sizes[sizes.length - 1]))
  return sizes.map((size, level) => (level < 2 ? size : blurred(size, (level / last) ** 2)))
}

/** A level's texels, stretched to the full width, so that each level wraps round by itself. */
function texelsOf({ data, width, height }: Panorama, scale: number): Uint8Array {
  const fullWidth = ENVIRONMENT_MAP.width
  const texels = new Uint8Array(fullWidth * height * 4)
  for (let texel = 0; texel < fullWidth * height; texel++) {
    const row = Math.floor(texel / fullWidth) * width
    const x = (((texel % fullWidth) + 0.5) * width) / fullWidth - 0.5 + width
    const [left, right] = [Math.floor(x), Math.floor(x) + 1].map((column) => (row + (column % width)) * 3)
    const light = [0, 1, 2].map((c) => (data[left + c] + (data[right + c] - data[left + c]) * (x % 1)) / scale)
    const peak = Math.max(1, ...light)
    const alpha = Math.max(1, Math.floor(255 / peak))
    const factor = Math.min(alpha / 255, 1 / peak)
    texels.set([...light.map((value) => Math.round(fromLight(value * factor) * 255)), alpha], texel * 4)
  }
  return texels
}

async function writeEnvironment(panorama: Panorama, store: FileStore): Promise<BakedEnvironment> {
  const levels = levelsOf(panorama)
  const harmonics = harmonicsOf(levels[1])
  const round = (value: number): number => Number(value.toPrecision(4))
  const mean = Math.max(...harmonics.slice(0, 3)) / Math.sqrt(4 * Math.PI)
  const scale = round(mean * WHITE) || 1
  const data = Buffer.concat(levels.map((level) => texelsOf(level, scale)))
  const { width } = ENVIRONMENT_MAP
  const image = fromPixels({ data, width, height: data.length / 4 / width }).png({ adaptiveFiltering: true })
  return { file: store.put(await image.toBuffer(), 'png'), scale, harmonics: harmonics.map(round) }
}

/** Prepares the image that world.json names as an environment, unless an earlier bake has. `label` names it in errors. */
export async function bakeEnvironment(
  { bytes, extension, label }: { bytes: Uint8Array; extension: string; label: string },
  store: FileStore,
): Promise<BakedEnvironment> {
  const memo = join(store.folder, `${digest(bytes)}-${BAKER_VERSION}-environment.memo`)
  const known: BakedEnvironment | null = existsSync(memo) ? JSON.parse(readFileSync(memo, 'utf8')) : null
  if (known && store.has(known.file)) return known
  const environment = await writeEnvironment(await readPanorama(bytes, extension, label), store)
  writeAtomically(memo, JSON.stringify(environment))
  return environment
}

export const withIntensity = ({ file, scale, harmonics }: BakedEnvironment, intensity: number): BakedEnvironment => ({
  file,
  scale: scale * intensity,
  harmonics: harmonics.map((value) => value * intensity),
})
