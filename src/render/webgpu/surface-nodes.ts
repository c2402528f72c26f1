// What Seamwalk adds to a node material. Each step wraps one of the material's own, so the app's nodes stay as they are.

import { type Texture, Vector2 } from 'three'
import {
  attribute,
  Discard,
  diffuseColor,
  screenCoordinate,
  select,
  sRGBTransferEOTF,
  sRGBTransferOETF,
  uniform,
  vec2,
  vec3,
  vec4,
} from 'three/tsl'
import type { Node, NodeMaterial, WebGPURenderer } from 'three/webgpu'
import type { BakedMaterial } from '../../format/extras.ts'
import type { Vec3 } from '../../format/space.ts'
import { wrapMethod } from '../../tasks/wrap-method.ts'
import { fadingGroupOf } from '../scene/fading-group.ts'
import { TINT_ATTRIBUTE } from '../tint-attribute.ts'
import { afterColour, BakedNodes } from './baked-nodes.ts'
import type { EnvironmentNodes } from './environment-nodes.ts'
import type { OutputToning } from './output-toning.ts'
import { materialValue } from './uniforms.ts'

export interface SurfaceUse {
  baked: BakedMaterial
  isTinted: boolean
  /** The inspector's colour is mixed in. */
  isColoured: boolean
}

export interface SurfaceNodesOptions {
  renderer: WebGPURenderer
  environment: EnvironmentNodes
  toning: OutputToning
  white: Texture
  origin(): Vec3
}

const range = new Vector2()
/** The range of the `FadingGroup` above what is drawn. One uniform serves all materials, so that they share their builds. */
const fade = uniform(new Vector2(0, 1)).onObjectUpdate(({ object }) => {
  const group = object && fadingGroupOf(object)
  return range.set(group?.from ?? 0, group?.to ?? 1)
})

/** Changes the finished pixel, after the fog. */
function afterOutput(material: NodeMaterial, change: (pixel: Node<'vec4'>) => Node<'vec4'>): void {
  wrapMethod(material, 'setupOutput', (earlier, builder, pixel) => change(earlier(builder, pixel) as Node<'vec4'>))
}

/** It discards last, since in GLSL the derivatives of any texture look-up after that would be undefined. */
function addFade(material: NodeMaterial): void {
  afterOutput(material, (pixel) => {
    const shaded = 'isOutputStructNode' in pixel ? pixel : pixel.toVar()
    const number = screenCoordinate.floor().dot(vec2(0.7548777, 0.5698403)).fract().toVar()
    Discard(number.lessThan(fade.x).or(number.greaterThanEqual(fade.y)))
    return shaded
  })
}

function addTint(material: NodeMaterial): void {
  afterColour(material, () => {
    const { rgb, a } = attribute(TINT_ATTRIBUTE, 'vec4')
    const factor = rgb.mul(rgb).mul(a.mul(255).add(1)).div(materialValue('color', 'vec3'))
    diffuseColor.rgb.mulAssign(select(a.greaterThan(0.998), vec3(1), factor))
  })
}

/** The nodes that the materials of one world share. */
export class SurfaceNodes {
  readonly #options: SurfaceNodesOptions
  readonly #baked: BakedNodes

  constructor(options: SurfaceNodesOptions) {
    this.#options = options
    this.#baked = new BakedNodes(options)
  }

  /** `material` is made for one build, and is changed. */
  addTo(material: NodeMaterial, { baked, isTinted, isColoured }: SurfaceUse): void {
    const { environment, toning } = this.#options
    const surface = this.#baked.addTo(material, baked)
    environment.addTo(material, surface)
    if (isTinted && 'color' in material) addTint(material)
    if (!material.toneMapped) afterOutput(material, ({ rgb, a }) => vec4(toning.undo(rgb), a))
    if (isColoured) afterOutput(material, ({ rgb, a }) => vec4(toning.undo(inspectorColourOf(rgb)), a))
    addFade(material)
  }
}

/** The inspector's colour is in sRGB, and keeps the pixel's shading. */
function inspectorColourOf(light: Node<'vec3'>): Node<'vec3'> {
  const shade = (sRGBTransferOETF(light.saturate()) as Node<'vec3'>)
    .dot(vec3(0.3, 0.6, 0.1))
    .mul(0.9)
    .add(0.4)
  return sRGBTransferEOTF(materialValue('seamwalkColour', 'vec3').mul(shade)) as Node<'vec3'>
}
