import type { Animation, Document, GLTF, Material, Mesh, Node, Texture } from '@gltf-transform/core'

/** A document with the JSON that it was read from, for the extensions that glTF-Transform does not read. */
export interface IndexedDocument {
  document: Document
  json: GLTF.IGLTF
  /** By their indices in the JSON. */
  nodes: Node[]
  meshes: Mesh[]
  materials: Material[]
  images: Texture[]
  clips: Animation[]
}

/** Call before anything is added to the document or taken from it. */
export function indexDocument(document: Document, json: GLTF.IGLTF): IndexedDocument {
  const root = document.getRoot()
  return {
    document,
    json,
    nodes: root.listNodes(),
    meshes: root.listMeshes(),
    materials: root.listMaterials(),
    images: root.listTextures(),
    clips: root.listAnimations(),
  }
}

export const extensionOf = <Json>(owner: GLTF.IProperty | undefined, name: string): Json | undefined =>
  owner?.extensions?.[name] as Json | undefined

/** Each node that has an extension, with that extension's JSON. */
export function nodesWith<Json>({ json, nodes }: IndexedDocument, name: string): [Node, Json][] {
  return (json.nodes ?? []).flatMap((node, index): [Node, Json][] => {
    const extension = extensionOf<Json>(node, name)
    return extension ? [[nodes[index], extension]] : []
  })
}
