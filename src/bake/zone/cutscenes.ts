import type { Animation, Document, Node } from '@gltf-transform/core'
import type { BakedClip, BakedNode } from '../../format/extras.ts'
import { addBakedExtras } from '../baked-extras.ts'
import { foldName } from '../read/resolve-uri.ts'
import { tagsOf } from './annotate.ts'

const flatten = (nodes: readonly Node[]): Node[] =>
  nodes.flatMap((node) => (tagsOf(node).role === 'noimp' ? [] : [node, ...flatten(node.listChildren())]))

const selfAndAncestors = (node: Node | null): Node[] => (node ? [node, ...selfAndAncestors(node.getParentNode())] : [])

const moves = (clip: Animation, camera: Node): boolean =>
  clip.listChannels().some((channel) => selfAndAncestors(camera).includes(channel.getTargetNode() as Node))

/**
 * Finds the camera of each `name-cutscene`: the one called `name`, or else the one that a clip called `name` moves.
 * Marks it, and the clips that move it or are called `name`. Returns the cameras by name.
 */
export function markCutscenes(document: Document, roots: readonly Node[]): Map<string, Node> {
  const found = new Map<string, Node>()
  if (document.getRoot().listCameras().length === 0) return found
  const nodes = flatten(roots)
  const cameras = nodes.filter((node) => node.getCamera())
  const clips = document.getRoot().listAnimations()
  for (const { link } of nodes.map(tagsOf)) {
    if (link?.kind !== 'cutscene') continue
    const isNamed = (each: Node | Animation): boolean => foldName(each.getName().trim()) === link.name
    const camera =
      cameras.find((each) => selfAndAncestors(each).some(isNamed)) ??
      cameras.find((each) => clips.some((clip) => isNamed(clip) && moves(clip, each)))
    const played = camera ? clips.filter((clip) => isNamed(clip) || moves(clip, camera)) : []
    if (!camera || played.length === 0) continue
    const mark: BakedNode & BakedClip = { cutscene: link.name }
    for (const each of [camera, ...played]) addBakedExtras(each, mark)
    found.set(link.name, camera)
  }
  return found
}
