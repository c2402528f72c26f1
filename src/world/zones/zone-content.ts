import { type AnimationClip, AnimationMixer, type Object3D } from 'three'
import { BAKED_KEY, type BakedClip, type BakedNode } from '../../format/extras.ts'
import type { Model } from '../../render/model/model.ts'
import type { ModelObjects } from '../../render/objects/model-objects.ts'
import type { LoadedZone } from '../api/zones.ts'
import { catalogueOf } from '../objects/catalogue.ts'
import { matchesSelector } from '../objects/selector.ts'

const cutsceneOf = ({ userData }: AnimationClip | Object3D): string | undefined =>
  (userData[BAKED_KEY] as BakedClip | BakedNode | undefined)?.cutscene

function cameraOf(root: Object3D, cutscene: string): Object3D | undefined {
  let camera: Object3D | undefined
  root.traverse((object) => {
    // A node that is more than a camera is a group, with the camera below it.
    if (cutsceneOf(object) === cutscene) camera = object.getObjectByProperty('isCamera', true)
  })
  return camera
}

/** A zone's model, as plugins see it. */
export const loadedZoneOf = (id: string, { root, clips, chunks }: Model, objects: ModelObjects): LoadedZone => ({
  id,
  object: root,
  animations: clips,
  mixer: new AnimationMixer(root),
  lights: chunks.flatMap(({ lights, node }) => lights.map((light) => ({ light, opacity: () => node.to }))),
  idleAnimations: clips.filter((clip) => cutsceneOf(clip) === undefined),
  cutscene: (name) => ({ camera: cameraOf(root, name), clips: clips.filter((clip) => cutsceneOf(clip) === name) }),
  findObjects: (selector = {}) => catalogueOf(root).filter((found) => matchesSelector(selector, found)),
  isInPlace: (object) => objects.isInPlace(object),
  boundsOf: (object) => objects.boundsOf(object),
})
