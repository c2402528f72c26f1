import { BAKED_KEY, type BakedMaterial } from '../../format/extras.ts'
import type { AssetRef } from '../../format/manifest.ts'
import { pointBox, type Vec3 } from '../../format/space.ts'
import { type FileStore, openFileStore } from '../file-store.ts'
import { createModelWriter } from '../write/model-writer.ts'
import { type Capture, capture, type Landmark, readDepth, wouldShow } from './capture.ts'
import { FACES } from './cube.ts'

export interface Sky {
  asset: AssetRef | null
  /** One for each face of the cube. */
  faces: Capture[]
}

export interface SkyJob {
  eye: Vec3
  radius: number
  /** The landmarks that are drawn as geometry from this region, by number. */
  near: number[]
  /** The last bake's faces in which all is unchanged. Each stands unless one of `fresh` would show in it. */
  standing: (Capture | undefined)[]
}

export interface SkyTask {
  store: string
  /** A file of all landmarks, which would take longer to send with each task than many a task takes. */
  landmarks: string
  /** The landmarks that the last bake did not have, by number. */
  fresh: number[]
  jobs: SkyJob[]
}

const [LINEAR, CLAMP] = [9729, 33071] as const
let lastRead = { file: '', landmarks: [] as Landmark[] }

function writeSky(store: FileStore, eye: Vec3, faces: readonly Capture[]): Promise<AssetRef> | null {
  const drawn = faces.flatMap(({ image, depth }) => (image && depth ? { image, depth } : []))
  if (drawn.length === 0) return null
  const writer = createModelWriter(store, pointBox(eye))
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
      .setExtras({ [BAKED_KEY]: { shader: 'sky' } satisfies BakedMaterial })
    material.getBaseColorTextureInfo()?.setMinFilter(LINEAR).setMagFilter(LINEAR).setWrapS(CLAMP).setWrapT(CLAMP)
    const mesh = writer.mesh(readDepth(store, depth).sheet, material)
    writer.group(scene, '').setTranslation(eye).setMesh(mesh)
  }
  return writer.finish(new Map(drawn.map(({ image }) => [image.file, image])))
}

/** Captures the faces of each job's skybox that are no longer true. A job in which all are true gets no sky. */
export async function bakeSkies(task: SkyTask): Promise<{ sky?: Sky; captured: number }[]> {
  const store = openFileStore(task.store)
  if (lastRead.file !== task.landmarks)
    lastRead = { file: task.landmarks, landmarks: JSON.parse(store.get(task.landmarks).toString()) }
  const { landmarks } = lastRead
  const results = []
  for (const job of task.jobs) {
    const { eye, radius, standing } = job
    const near = new Set(job.near)
    const fresh = task.fresh.filter((index) => !near.has(index)).map((index) => landmarks[index])
    const outlooks = FACES.map((face) => ({ store, face, eye, radius }))
    const kept = standing.map((face, i) => (face && !wouldShow(outlooks[i], face, fresh) ? face : undefined))
    const captured = FACES.length - kept.filter(Boolean).length
    if (captured === 0) {
      results.push({ captured })
      continue
    }
    const beyond = landmarks.filter((_, index) => !near.has(index))
    // Each is rasterised at once, and only its image is encoded meanwhile.
    const faces = await Promise.all(outlooks.map((outlook, i) => kept[i] ?? capture(outlook, beyond)))
    results.push({ sky: { asset: await writeSky(store, eye, faces), faces }, captured })
  }
  return results
}
