import { type Animation, type AnimationSampler, type Document, type Node, PropertyType } from '@gltf-transform/core'
import { mergeDocuments } from '@gltf-transform/functions'
import { rootsOf } from '../zone/inventory.ts'

const { SCENE, NODE, SKIN, ANIMATION, ANIMATION_CHANNEL } = PropertyType
/** What each copy has of its own. */
const PER_COPY: string[] = [SCENE, NODE, SKIN, ANIMATION, ANIMATION_CHANNEL]

/** Puts a copy of all that `prefab` holds under each of `sites`. The copies share its meshes and materials. */
export function placeCopies(document: Document, prefab: Document, sites: readonly Node[]): void {
  const root = document.getRoot()
  if (!root.getDefaultScene()) {
    const scene =
      root.listScenes()[0] ?? rootsOf(document).reduce((all, node) => all.addChild(node), document.createScene())
    root.setDefaultScene(scene)
  }
  const merged = mergeDocuments(document, prefab)
  const own = <Kind extends Node | Animation>(list: Kind[]): Kind[] => list.map((each) => merged.get(each) as Kind)
  const [roots, clips] = [own(rootsOf(prefab)), own(prefab.getRoot().listAnimations())]

  for (const site of sites) {
    const copies = new Map<Node | null, Node>()
    function copyOf(node: Node): Node {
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
      for (const child of node.listChildren()) copy.addChild(copyOf(child))
      copies.set(node, copy)
      return copy
    }
    // A site's own mesh is the stand-in by which the artist placed it.
    site.setMesh(null)
    for (const node of roots) site.addChild(copyOf(node))

    for (const [node, copy] of copies) {
      const skin = node?.getSkin()
      if (!skin) continue
      const posed = document.createSkin(skin.getName()).setInverseBindMatrices(skin.getInverseBindMatrices())
      for (const joint of skin.listJoints()) posed.addJoint(copies.get(joint) ?? document.createNode())
      copy.setSkin(posed)
    }
    for (const clip of clips) {
      const copy = document.createAnimation(clip.getName()).setExtras(clip.getExtras())
      for (const channel of clip.listChannels()) {
        const [target, sampler] = [copies.get(channel.getTargetNode()), channel.getSampler() as AnimationSampler]
        if (target) copy.addSampler(sampler).addChannel(channel.clone().setTargetNode(target))
      }
    }
  }

  for (const template of merged.values()) if (PER_COPY.includes(template.propertyType)) template.dispose()
}
