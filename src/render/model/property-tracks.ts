// Plays the tracks of materials, lights, cameras and visibility as parts of a model's clips. three's own track names
// reach neither one material of many nor its other maps, so each track drives a small adapter on the model's root.
import {
  AnimationClip,
  InterpolateDiscrete,
  type Material,
  type Object3D,
  type PerspectiveCamera,
  Texture,
  VectorKeyframeTrack,
} from 'three'
import { BAKED_KEY, type PropertyTrack } from '../../format/extras.ts'
import type { Task } from '../../tasks/scheduler.ts'
import { setCubicSpline } from './cubic-spline.ts'

/** A mixer sets a property that has these as it does a vector. */
interface Adapter {
  fromArray(values: ArrayLike<number>, offset: number): void
  toArray(values: number[], offset: number): void
}

/** glTF scales before it turns, and three's own matrix the other way round. */
function updateTransform(texture: Texture): void {
  const { offset, repeat, rotation } = texture
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)]
  texture.matrixAutoUpdate = false
  texture.matrix.set(repeat.x * cos, repeat.y * sin, offset.x, -repeat.x * sin, repeat.y * cos, offset.y, 0, 0, 1)
}

/** Null if the target lacks the property, as an unlit material lacks roughness. */
function adapterFor(target: object, paths: readonly string[]): Adapter | null {
  const places = paths.map((path) => {
    const keys = path.split('.')
    const key = keys.pop() as string
    return { key, owner: keys.reduce((owner, each) => owner && Reflect.get(owner, each), target) }
  })
  if (!places.every(({ owner, key }) => owner && key in owner)) return null
  const first: unknown = Reflect.get(target, paths[0].split('.')[0])
  return {
    fromArray(values, offset) {
      for (const [i, { owner, key }] of places.entries()) {
        Reflect.set(owner, key, key === 'visible' ? values[offset + i] > 0.5 : values[offset + i])
      }
      if (first instanceof Texture) updateTransform(first)
      if ('isCamera' in target) (target as PerspectiveCamera).updateProjectionMatrix()
    },
    toArray(values, offset) {
      for (const [i, { owner, key }] of places.entries()) values[offset + i] = Number(Reflect.get(owner, key))
    },
  }
}

/** A node that has a mesh too is a group, with its light or its camera as a child. */
function targetOf(owner: Object3D | Material, { of }: PropertyTrack): object | undefined {
  return of ? (owner as Object3D).getObjectByProperty(`is${of}`, true) : owner
}

/** Adds the tracks that the bake left on `owners` to `clips`, with a new clip for those that have none there. */
export function* addPropertyTracks(
  root: Object3D,
  clips: AnimationClip[],
  owners: Iterable<Object3D | Material>,
): Task {
  function clipOf({ clip: name, duration }: PropertyTrack): AnimationClip {
    const clip = clips.find((each) => each.name === name) ?? new AnimationClip(name, 0, [])
    if (!clips.includes(clip)) clips.push(clip)
    clip.duration = Math.max(clip.duration, duration)
    return clip
  }

  for (const owner of owners) {
    for (const track of owner.userData[BAKED_KEY].tracks as PropertyTrack[]) {
      const target = targetOf(owner, track)
      const adapter = target && adapterFor(target, track.paths)
      if (!adapter) continue
      // Two clips that drive the same property get the same name.
      const name = `${owner.uuid}_${track.paths[0].replaceAll('.', '_')}`
      Object.defineProperty(root, name, { value: adapter, configurable: true })
      const keys = new VectorKeyframeTrack(`.${name}`, track.times, track.values)
      if (track.interpolation === 'STEP') keys.setInterpolation(InterpolateDiscrete)
      if (track.interpolation === 'CUBICSPLINE') setCubicSpline(keys)
      clipOf(track).tracks.push(keys)
      yield
    }
  }
}
