import { BAKED_KEY, type BakedMaterial } from '../../format/extras.ts'
import type { AssetRef } from '../../format/manifest.ts'
import { pointBox, type Vec3, ZERO } from '../../format/space.ts'
import { type FileStore, openFileStore } from '../file-store.ts'
import { createModelWriter } from '../write/model-writer.ts'
import { capture, type DistantZone, type FaceCapture, readDepth, wouldShow } from './capture.ts'
import { FACES } from './cube.ts'

export interface Sky {
  asset: AssetRef | null
  /** One for each face of the cube. */
  faces: FaceCapture[]
}

export interface SkyJob {
  eye: Vec3
  radius: number
  /** The distant zones that are drawn as geometry from this region, by number. */
  near: number[]
  /** The last bake's faces in which nothing has changed. Each is kept unless one of `added` would show in it. */
  reusable: (FaceCapture | undefined)[]
}

export interface SkyTask {
  store: string
  /** A file of all distant zones, which would take longer to send with each task than many a task takes. */
  distantZones: string
  /** The distant zones that the last bake did not have, by number. */
  added: number[]
  /** The sheets are those of a layer. */
  isOfLayer: boolean
  jobs: SkyJob[]
}

const LINEAR = 9729
const CLAMP = 33071
let lastRead = { file: '', distantZones: [] as DistantZone[] }

function writeSky(
  store: FileStore,
  eye: Vec3,
  faces: readonly FaceCapture[],
  isOfLayer: boolean,
): Promise<AssetRef> | null {
  const drawn = faces.flatMap(({ image, depth }) => (image && depth ? { image, depth } : []))
  if (drawn.length === 0) return null
  const writer = createModelWriter(store, { origin: eye, bounds: pointBox(ZERO) })
  const scene = writer.document.createScene()
  for (const { image, depth } of drawn) {
    const texture = writer.document
      .createTexture('sky')
      .setImage(new Uint8Array(1))
      .setMimeType('image/png')
      .setURI(image.file)
    const material = writer.document
      .createMaterial('sky')
      .setDoubleSided(true)
      .setBaseColorTexture(texture)
      .setExtras({ [BAKED_KEY]: { shader: 'sky', isInFront: isOfLayer || undefined } satisfies BakedMaterial })
    material.getBaseColorTextureInfo()?.setMinFilter(LINEAR).setMagFilter(LINEAR).setWrapS(CLAMP).setWrapT(CLAMP)
    const mesh = writer.mesh(readDepth(store, depth).depthMesh, material)
    writer.group(scene, '').setTranslation(eye).setMesh(mesh)
  }
  return writer.finish([...new Map(drawn.map(({ image }) => [image.file, image])).values()])
}

/** Captures the faces of each job's skybox that are out of date. A job with none gets no new sky. */
export async function bakeSkies(task: SkyTask): Promise<{ sky?: Sky; captured: number }[]> {
  const store = openFileStore(task.store)
  if (lastRead.file !== task.distantZones) {
    lastRead = { file: task.distantZones, distantZones: JSON.parse(store.get(task.distantZones).toString()) }
  }
  const { distantZones } = lastRead
  const results = []
  for (const job of task.jobs) {
    const { eye, radius, reusable } = job
    const near = new Set(job.near)
    const added = task.added.filter((index) => !near.has(index)).map((index) => distantZones[index])
    const cameras = FACES.map((face) => ({ store, face, eye, radius }))
    const kept = reusable.map((face, i) => (face && !wouldShow(cameras[i], face, added) ? face : undefined))
    const captured = FACES.length - kept.filter(Boolean).length
    if (captured === 0) {
      results.push({ captured })
      continue
    }
    const beyond = distantZones.filter((_, index) => !near.has(index))
    // The faces share one raster. That is safe, since `capture` is done with it before it first awaits.
    const faces = await Promise.all(cameras.map((camera, i) => kept[i] ?? capture(camera, beyond)))
    results.push({ sky: { asset: await writeSky(store, eye, faces, task.isOfLayer), faces }, captured })
  }
  return results
}
