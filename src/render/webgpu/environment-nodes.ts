// The light from all around, as `render/webgl/environment-shader.ts` has it in GLSL. A surface's build has all that any
// zone of its world needs, and uniforms choose among it.
import type { MeshStandardMaterial, Texture } from 'three'
import {
  cameraWorldMatrix,
  clearcoatNormalView,
  clearcoatRoughness,
  equirectUV,
  float,
  min,
  mix,
  normalView,
  normalWorld,
  positionViewDirection,
  roughness,
  select,
  smoothstep,
  uniformTexture,
  vec2,
  vec3,
} from 'three/tsl'
import type { Node, NodeMaterial, TextureNode } from 'three/webgpu'
import { ENVIRONMENT_MAP } from '../../format/environment.ts'
import { wrapMethod } from '../../tasks/wrap-method.ts'
import type { Environment } from '../environment.ts'
import type { BuilderInsides } from './insides.ts'
import { liveNumber, liveVector, materialValue, type Vector } from './uniforms.ts'

type Scalar = Node<'float'>

/** The part of three's lighting models that adds the indirect light, after every light has had its turn. */
interface LightingModel {
  indirect(builder: BuilderInsides): void
  clearcoatRadiance?: Vector | null
}

const LAST_LEVEL = ENVIRONMENT_MAP.levels - 1
/** The direction and the power of each. */
const LAMPS = [
  [0, 0.35, 0.937, 0.62],
  [0.86, 0.5, -0.1, 0.22],
  [-0.75, 0.55, 0.367, 0.14],
  [-0.3, 0.6, -0.741, 0.12],
]

const largestOf = ({ x, y, z }: Vector): Scalar => x.max(y).max(z)

/** A light whose mean is about 1: a room with dark boxes along its walls, and four lamps that keep their power as they blur. */
function studioAt(way: Vector, blur: Scalar): Scalar {
  const size = blur.mul(blur).mul(1.3).add(0.008)
  const edge = blur.mul(2).add(0.04)
  const lamps = LAMPS.map(([x, y, z, power]) =>
    way
      .dot(vec3(x, y, z))
      .sub(1)
      .div(size)
      .exp()
      .mul(power),
  )
  const along = way.x.mul(7).add(1).sin().mul(way.z.mul(5).sin()).mul(0.4).add(0.05)
  const boxes = smoothstep(edge.negate(), edge, min(float(0.25).sub(way.y.add(0.15).abs()), along))
  const room = way.y
    .mul(way.y)
    .mul(select(way.y.greaterThan(0), way.y.mul(1.2), float(0.5)))
    .add(0.28)
  return room.mul(boxes.mul(0.75).oneMinus()).add(lamps.reduce((sum, lamp) => sum.add(lamp)).div(size))
}

/** Whether a pixel has a lightmap. See `surfaceFlagsOf` in the bake for a stand-in's. */
function lightmapTestOf(material: NodeMaterial, surface: Node<'vec4'> | null): Node<'bool'> | null {
  if (surface) return surface.w.sub(0.5).abs().lessThan(0.375).and(surface.z.greaterThan(0))
  // A material that only borrows its kind's lightmap has it at no intensity.
  return Reflect.get(material, 'lightMap') ? materialValue('lightMapIntensity', 'float').greaterThan(0) : null
}

export class EnvironmentNodes {
  readonly #environment: Environment
  readonly #vectors: Record<'sky' | 'ground' | 'up', Vector>
  readonly #numbers: Record<'fill' | 'studio' | 'mapShare' | 'mapScale', Scalar>
  readonly #map: TextureNode

  constructor(environment: Environment, white: Texture) {
    const [sky, ground, up] = (['sky', 'ground', 'up'] as const).map((name) => liveVector(() => environment[name]))
    const [fill, studio, mapShare, mapScale] = (['fill', 'studio', 'mapShare', 'mapScale'] as const).map((name) =>
      liveNumber(() => environment[name]),
    )
    this.#environment = environment
    this.#vectors = { sky, ground, up }
    this.#numbers = { fill, studio, mapShare, mapScale }
    this.#map = uniformTexture(white).onObjectUpdate(() => environment.map ?? white)
  }

  /** `surface` is a stand-in's. */
  addTo(material: NodeMaterial, surface: Node<'vec4'> | null): void {
    const { features } = this.#environment
    if ('isMeshBasicMaterial' in material || !(features.includes('studio') || features.includes('map'))) return
    wrapMethod(material, 'setupLightingModel', (earlier, ...args) => {
      const made = earlier(...args)
      const model = made as unknown as LightingModel | undefined
      if (!model) return made
      wrapMethod(model, 'indirect', (addIndirect, builder) => {
        const lit = this.#changeDiffuse(builder, lightmapTestOf(material, surface))
        const { isMeshStandardMaterial, envMap } = material as unknown as MeshStandardMaterial
        if (isMeshStandardMaterial && !(envMap ?? material.envNode ?? builder.environmentNode))
          this.#changeMirrored(builder, model, lit)
        addIndirect(builder)
      })
      return made
    })
  }

  /** three has added the hemisphere light already, and a lightmap takes its place. Returns how much is mirrored, which is little where that is dark. */
  #changeDiffuse({ context: { irradiance } }: BuilderInsides, hasLightmap: Node<'bool'> | null): Scalar {
    const { fill, mapShare } = this.#numbers
    const ambient = this.#ambientAt(normalWorld).mul(Math.PI).toVar()
    const ofMap = this.#has('map')
      ? this.#levelAt(normalWorld, float(LAST_LEVEL)).mul(Math.PI).sub(ambient).mul(mapShare)
      : vec3(0)
    const share = hasLightmap ? float(hasLightmap) : float(0)
    const baked = irradiance.sub(ambient.mul(fill)).max(0).toVar()
    irradiance.assign(mix(irradiance.add(ofMap), baked, share))
    return mix(float(1), largestOf(baked).div(largestOf(ambient).add(1e-6)).saturate(), share).toVar()
  }

  #changeMirrored({ context: { radiance } }: BuilderInsides, { clearcoatRadiance }: LightingModel, lit: Scalar): void {
    const { fill } = this.#numbers
    radiance.assign(mix(radiance, this.#mirroredAt(normalView, roughness).mul(lit), fill))
    clearcoatRadiance?.assign(
      mix(clearcoatRadiance, this.#mirroredAt(clearcoatNormalView as Vector, clearcoatRoughness).mul(lit), fill),
    )
  }

  #has(feature: 'studio' | 'map'): boolean {
    return this.#environment.features.includes(feature)
  }

  #ambientAt(way: Vector): Vector {
    const { sky, ground, up } = this.#vectors
    return mix(ground, sky, way.dot(up).mul(0.5).add(0.5)).div(Math.PI)
  }

  /** It looks a little aside, since straight up has no longitude. */
  #levelAt(way: Vector, level: Scalar): Vector {
    const { x, y } = equirectUV(way.add(1e-5).clamp(-1, 1))
    const rows = level.negate().exp2()
    const edge = 1 / ENVIRONMENT_MAP.width
    const row = rows
      .mul(-2)
      .add(2)
      .add(y.oneMinus().mul(rows).clamp(edge, rows.sub(edge)))
    const { rgb, a } = this.#map.sample(vec2(x, row.div(2 - 2 ** -LAST_LEVEL))).level(float(0))
    return rgb.div(a).mul(this.#numbers.mapScale)
  }

  #mirroredAt(normal: Vector, rough: Scalar): Vector {
    const { studio, mapShare } = this.#numbers
    const blur = rough.mul(rough)
    const inView = mix(positionViewDirection.negate().reflect(normal), normal, blur.mul(blur))
    const way = inView.transformDirection(cameraWorldMatrix).toVar()
    let light = this.#ambientAt(way)
    if (this.#has('studio')) {
      light = mix(light, this.#ambientAt(vec3(0)).mul(studioAt(way, blur)), studio.mul(blur.mul(blur).oneMinus()))
    }
    if (!this.#has('map')) return light
    const level = rough.sqrt().min(1).mul(LAST_LEVEL)
    return mix(light, mix(this.#levelAt(way, level.floor()), this.#levelAt(way, level.ceil()), level.fract()), mapShare)
  }
}
