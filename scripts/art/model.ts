import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import {
  type Accessor,
  Document,
  type Material,
  type Mesh,
  type Node,
  NodeIO,
  type TypedArray,
  VertexLayout,
} from '@gltf-transform/core'
import { ALL_EXTENSIONS, KHRLightsPunctual } from '@gltf-transform/extensions'
import { BoxGeometry, type BufferGeometry, Color, type ColorRepresentation, Matrix4, Quaternion, Vector3 } from 'three'
import type { Vec3 } from '../../src/format/space.ts'

export interface Placement {
  at?: Vec3
  /** Radians about Y. */
  turn?: number
  scale?: number | Vec3
  parent?: Node
  extras?: Record<string, unknown>
}

export type Track = [node: Node, path: 'translation' | 'rotation' | 'scale', pose: (share: number) => number[]]

/** Builds an ordinary glTF file from three's geometries: for the demo's zones, and for the worlds of tests and benchmarks. */
export interface ModelBuilder {
  readonly document: Document
  material(colour: ColorRepresentation, image?: Uint8Array): Material
  mesh(geometry: BufferGeometry, material?: Material): Mesh
  add(name: string, mesh: Mesh | null, placement?: Placement): Node
  /** A box of `size`, centred on `at`. */
  box(name: string, size: Vec3, at: Vec3, colour?: ColorRepresentation): Node
  light(name: string, at: Vec3, colour: ColorRepresentation, candela: number): Node
  /** A camera at `at` that looks at `target`. */
  camera(name: string, at: Vec3, target: Vec3): Node
  /** Turns a node about one of its own axes, Z by default, once in `seconds`. */
  spin(node: Node, seconds: number, axis?: Vec3): void
  /** A clip of evenly spaced keys. `pose` gives each track's value at a share of its length, from 0 to 1. */
  animate(name: string, seconds: number, keys: number, tracks: Track[]): void
  /** Binds a node's mesh to joints, at rest where they are now. */
  skin(node: Node, joints: Node[]): void
  toBytes(): Promise<Uint8Array>
  save(path: string): Promise<void>
}

const SEMANTICS = {
  position: 'POSITION',
  normal: 'NORMAL',
  tangent: 'TANGENT',
  uv: 'TEXCOORD_0',
  uv1: 'TEXCOORD_1',
  color: 'COLOR_0',
  skinIndex: 'JOINTS_0',
  skinWeight: 'WEIGHTS_0',
}
const TYPES = ['SCALAR', 'VEC2', 'VEC3', 'VEC4'] as const

export function createModel(): ModelBuilder {
  const document = new Document()
  const buffer = document.createBuffer()
  const scene = document.createScene()
  document.getRoot().setDefaultScene(scene)
  const accessor = (array: ArrayLike<number>, size: number): Accessor =>
    document
      .createAccessor()
      .setBuffer(buffer)
      .setType(TYPES[size - 1])
      .setArray(array as TypedArray)
  const rgb = (colour: ColorRepresentation): Vec3 => new Color(colour).toArray() as Vec3

  const model: ModelBuilder = {
    document,
    material(colour, image) {
      const material = document
        .createMaterial()
        .setBaseColorFactor([...rgb(colour), 1])
        .setMetallicFactor(0)
        .setRoughnessFactor(0.9)
      if (!image) return material
      return material.setBaseColorTexture(
        document
          .createTexture()
          .setImage(image)
          .setMimeType(image[0] === 0xff ? 'image/jpeg' : 'image/png'),
      )
    },
    mesh(geometry, material) {
      const primitive = document.createPrimitive().setMaterial(material ?? null)
      for (const [name, semantic] of Object.entries(SEMANTICS)) {
        const attribute = geometry.getAttribute(name)
        if (attribute)
          primitive.setAttribute(
            semantic,
            accessor(attribute.array, attribute.itemSize).setNormalized(attribute.normalized),
          )
      }
      if (geometry.index) primitive.setIndices(accessor(geometry.index.array, 1))
      return document.createMesh().addPrimitive(primitive)
    },
    add(name, mesh, { at = [0, 0, 0], turn = 0, scale = 1, parent, extras = {} } = {}) {
      const node = document
        .createNode(name)
        .setMesh(mesh)
        .setTranslation(at as Vec3)
        .setExtras(extras)
      node
        .setRotation([0, Math.sin(turn / 2), 0, Math.cos(turn / 2)])
        .setScale(typeof scale === 'number' ? [scale, scale, scale] : scale)
      ;(parent ?? scene).addChild(node)
      return node
    },
    box: (name, size, at, colour = '#999') =>
      model.add(name, model.mesh(new BoxGeometry(...size), model.material(colour)), { at }),
    light(name, at, colour, candela) {
      const light = document
        .createExtension(KHRLightsPunctual)
        .createLight()
        .setType('point')
        .setColor(rgb(colour))
        .setIntensity(candela)
      return model.add(name, null, { at }).setExtension('KHR_lights_punctual', light)
    },
    camera(name, at, target) {
      const view = new Matrix4().lookAt(new Vector3(...at), new Vector3(...target), new Vector3(0, 1, 0))
      return model
        .add(name, null, { at })
        .setRotation(new Quaternion().setFromRotationMatrix(view).toArray())
        .setCamera(document.createCamera('Camera').setYFov(0.4).setZNear(0.1).setZFar(100))
    },
    spin(node, seconds, axis = [0, 0, 1]) {
      const pose = (turn: number): number[] => [
        ...axis.map((each) => each * Math.sin(turn * Math.PI)),
        Math.cos(turn * Math.PI),
      ]
      model.animate(`${node.getName()} spin`, seconds, 5, [[node, 'rotation', pose]])
    },
    animate(name, seconds, keys, tracks) {
      const shares = Array.from({ length: keys }, (_, i) => i / (keys - 1))
      const times = accessor(
        Float32Array.from(shares, (share) => share * seconds),
        1,
      )
      const clip = document.createAnimation(name)
      for (const [node, path, pose] of tracks) {
        const values = accessor(Float32Array.from(shares.flatMap(pose)), path === 'rotation' ? 4 : 3)
        const sampler = document.createAnimationSampler().setInput(times).setOutput(values)
        clip
          .addSampler(sampler)
          .addChannel(document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler))
      }
    },
    skin(node, joints) {
      const binds = joints.flatMap((joint) => new Matrix4().fromArray(joint.getWorldMatrix()).invert().elements)
      const skin = document.createSkin().setInverseBindMatrices(accessor(Float32Array.from(binds), 1).setType('MAT4'))
      node.setSkin(joints.reduce((all, joint) => all.addJoint(joint), skin))
    },
    // One buffer view for each attribute, as Blender writes them.
    toBytes: () =>
      new NodeIO().setVertexLayout(VertexLayout.SEPARATE).registerExtensions(ALL_EXTENSIONS).writeBinary(document),
    async save(path) {
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, await model.toBytes())
    },
  }
  return model
}
