import { type Animation, type AnimationSampler, type Document, type Node, PropertyType } from '@gltf-transform/core'
import { mergeDocuments } from '@gltf-transform/functions'
import { rootsOf } from '../zone/source-node.ts'

const { SCENE, NODE, SKIN, ANIMATION, ANIMATION_CHANNEL } = PropertyType
/** What each copy has of its own. */
const PER_COPY: string[] = [SCENE, NODE, SKIN, ANIMATION, ANIMATION_CHANNEL]

/** Puts a copy of all that `prefab` holds under each of `sites`. The copies share its meshes and materials. */
export function placeCopies(document: Document, prefab: Document, sites: readonly Node[]): void {
  ensureDefaultScene(document)
  const merged = mergeDocuments(document, prefab)
  const roots = rootsOf(prefab).map((node) => merged.get(node) as Node)
  const clips = prefab
    .getRoot()
    .listAnimations()
    .map((clip) => merged.get(clip) as Animation)

  for (const site of sites) {
    const copies = new Map<Node, Node>()
    // A site's own mesh is the stand-in by which the artist placed it.
    site.setMesh(null)
    for (const node of roots) site.addChild(copySubtree(document, node, copies))
    copySkins(document, copies)
    for (const clip of clips) copyClip(document, clip, copies)
  }

  for (const template of merged.values()) {
    if (PER_COPY.includes(template.propertyType)) template.dispose()
  }
}

/** Merging brings in the prefab's scenes, which must not be taken for the document's own. */
function ensureDefaultScene(document: Document): void {
  const root = document.getRoot()
  if (root.getDefaultScene()) return
  if (root.listScenes().length === 0) {
    const roots = rootsOf(document)
    const scene = document.createScene()
    for (const node of roots) scene.addChild(node)
  }
  root.setDefaultScene(root.listScenes()[0])
}

/** Records each node's copy in `copies`. */
function copySubtree(document: Document, node: Node, copies: Map<Node, Node>): Node {
  const copy = document
    .createNode(node.getName())
    .setTranslation(node.getTranslation())
    .setRotation(node.getRotation())
    .setScale(node.getScale())
    .setExtras(node.getExtras())
    .setMesh(node.getMesh())
    .setWeights(node.getWeights())
    .setCamera(node.getCamera())
  for (const extension of node.listExtensions()) copy.setExtension(extension.extensionName, extension)
  for (const child of node.listChildren()) copy.addChild(copySubtree(document, child, copies))
  copies.set(node, copy)
  return copy
}

function copySkins(document: Document, copies: ReadonlyMap<Node, Node>): void {
  for (const [node, copy] of copies) {
    const skin = node.getSkin()
    if (!skin) continue
    const skinCopy = document.createSkin(skin.getName()).setInverseBindMatrices(skin.getInverseBindMatrices())
    for (const joint of skin.listJoints()) skinCopy.addJoint(copies.get(joint) ?? document.createNode())
    copy.setSkin(skinCopy)
  }
}

function copyClip(document: Document, clip: Animation, copies: ReadonlyMap<Node, Node>): void {
  const copy = document.createAnimation(clip.getName()).setExtras(clip.getExtras())
  for (const channel of clip.listChannels()) {
    const target = copies.get(channel.getTargetNode() as Node)
    if (!target) continue
    copy.addSampler(channel.getSampler() as AnimationSampler).addChannel(channel.clone().setTargetNode(target))
  }
}
