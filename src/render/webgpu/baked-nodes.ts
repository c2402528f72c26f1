// The shaders of what the bake has marked: blockouts, skies, backdrops and grounds.
import { type Texture, Vector3 } from 'three'
import {
  attribute,
  cameraFar,
  cameraNear,
  cameraProjectionMatrix,
  cameraViewMatrix,
  Discard,
  diffuseColor,
  float,
  frontFacing,
  max,
  min,
  mix,
  positionView,
  positionWorld,
  select,
  textureSize,
  uniform,
  uniformTexture,
  vec2,
  vec4,
  vertexColor,
  viewZToLogarithmicDepth,
} from 'three/tsl'
import type { MeshStandardNodeMaterial, Node, NodeMaterial, TextureNode, WebGPURenderer } from 'three/webgpu'
import type { BakedMaterial } from '../../format/extras.ts'
import type { Vec3 } from '../../format/space.ts'
import { wrapMethod } from '../../tasks/wrap-method.ts'
import { materialValue } from './uniforms.ts'

export interface BakedNodesOptions {
  renderer: WebGPURenderer
  white: Texture
  origin(): Vec3
}

/** Runs `work` once the material's own colour is known. */
export function afterColour(material: NodeMaterial, work: () => void): void {
  wrapMethod(material, 'setupDiffuseColor', (earlier, builder) => {
    earlier(builder)
    work()
  })
}

/** `surface` holds roughness, metalness, glow, and flags. */
function addSurface(material: NodeMaterial, surface: Node<'vec4'>): void {
  const standard = material as MeshStandardNodeMaterial
  standard.roughnessNode ??= surface.x
  standard.metalnessNode ??= surface.y
  wrapMethod(material, 'setupLighting', (earlier, builder) =>
    mix(earlier(builder) as Node<'vec3'>, diffuseColor.rgb, surface.z),
  )
}

/** Where a blockout's flags are above a half, the face has two sides. */
function addBlockout(material: NodeMaterial): Node<'vec4'> {
  const surface = attribute('_surface', 'vec4')
  afterColour(material, () => Discard(frontFacing.not().and(surface.w.lessThan(0.5))))
  addSurface(material, surface)
  return surface
}

export class BakedNodes {
  readonly #renderer: WebGPURenderer
  readonly #atlas: TextureNode
  readonly #layers: TextureNode[]
  /** So that a ground's pattern stays where it is when the origin moves. */
  readonly #phase: Node<'vec3'>

  constructor({ renderer, white, origin }: BakedNodesOptions) {
    const mapOf = (name: string): TextureNode =>
      uniformTexture(white).onObjectUpdate(
        ({ material }) => Reflect.get(material as object, 'seamwalkMaps')[name] ?? white,
      )
    const phase = new Vector3()
    this.#renderer = renderer
    this.#atlas = mapOf('map')
    this.#layers = [0, 1, 2, 3].map((i) => mapOf(`layer${i}`))
    this.#phase = uniform(phase).onObjectUpdate(({ material }) => {
      const tile: number = Reflect.get(material as object, 'seamwalkTile')
      const [x, y, z] = origin()
      return phase.set(x % tile, y % tile, z % tile)
    })
  }

  /** Returns a stand-in's roughness, metalness, glow and flags. */
  addTo(material: NodeMaterial, { shader, ground }: BakedMaterial): Node<'vec4'> | null {
    if (ground) this.#addGround(material)
    if (shader === 'sky' || shader === 'backdrop') this.#keepInsideFarPlane(material)
    if (shader === 'sky') return this.#addSky(material)
    return shader === 'blockout' ? addBlockout(material) : null
  }

  /** Draws what lies beyond the camera's far plane just inside it. */
  #keepInsideFarPlane(material: NodeMaterial): void {
    const { reversedDepthBuffer, logarithmicDepthBuffer } = this.#renderer
    const layer = materialValue('seamwalkFarLayer', 'float')
    const farthest = layer.mul(1e-6).oneMinus()
    wrapMethod(material, 'setupModelViewProjection', (earlier, ...args) => {
      // Along the line of sight, so it stays where it is in the picture.
      const eye = cameraProjectionMatrix.mul(vec4(0, 0, 0, 1))
      const { xy, z, w } = mix(
        eye,
        earlier(...args) as Node<'vec4'>,
        materialValue('seamwalkDepthShare', 'float'),
      ).toVar()
      const inside = reversedDepthBuffer ? max(z, w.mul(layer).mul(1e-7)) : min(z, w.mul(farthest))
      return vec4(xy, select(w.greaterThan(0), inside, z), w)
    })
    if (logarithmicDepthBuffer)
      material.depthNode ??= min(
        viewZToLogarithmicDepth(positionView.z, cameraNear, cameraFar) as Node<'float'>,
        farthest,
      )
  }

  /** A sky's atlas has three columns: colour, normal and surface. */
  #addSky(material: NodeMaterial): Node<'vec4'> {
    const projected = attribute('_projected', 'vec3')
    const texel = projected.xy.div(projected.z)
    const edge = float(0.5).div(vec2(textureSize(this.#atlas) as unknown as Node<'vec2'>).x)
    const u = texel.x.div(3).clamp(edge, float(1 / 3).sub(edge))
    const [colour, normal, surface] = [0, 1, 2].map((column) =>
      this.#atlas.sample(vec2(u.add(column / 3), texel.y)).level(float(0)),
    )
    afterColour(material, () => {
      diffuseColor.rgb.mulAssign(colour.rgb)
      Discard(colour.a.lessThan(0.53))
    })
    material.normalNode ??= cameraViewMatrix.mul(vec4(normal.xyz.mul(2).sub(1), 0)).xyz.normalize()
    addSurface(material, surface)
    return surface
  }

  /** Mixes four layers by vertex colour. They are projected along each face's main axis, so it needs no UVs. */
  #addGround(material: NodeMaterial): void {
    const paint = material.vertexColors ? vertexColor() : vec4(0, 0, 0, 1)
    material.vertexColors = false
    afterColour(material, () => {
      const at = positionWorld.add(this.#phase).div(materialValue('seamwalkTile', 'float')).toVar()
      const axis = at.dFdx().cross(at.dFdy()).abs().toVar()
      const onWall = vec2(select(axis.x.greaterThan(axis.z), at.z, at.x), at.y.negate())
      const uv = select(axis.y.mul(1.5).greaterThanEqual(max(axis.x, axis.z)), at.xz, onWall).toVar()
      const painted = paint.r.add(paint.g).add(paint.b)
      const weights = [painted.oneMinus().max(0), paint.r, paint.g, paint.b]
      const mixed = this.#layers
        .map((layer, i) => layer.sample(uv).rgb.mul(weights[i]))
        .reduce((sum, each) => sum.add(each))
      diffuseColor.rgb.mulAssign(mixed.mul(paint.a).div(painted.max(1)))
    })
  }
}
