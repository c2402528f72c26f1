import { type Camera, CanvasTexture, MathUtils, Sprite, SpriteMaterial, SRGBColorSpace, Vector3 } from 'three'
import { element } from '../../features/dom.ts'
import { CHARACTER } from '../../format/body.ts'

/** The size of a name tag's canvas in pixels, and the tag's height in the world. */
const TAG = { width: 512, height: 64, metres: 0.32 }
const TAG_PADDING = 18
/** Between these distances in metres, a tag grows so as to keep its size on the screen. */
const TAG_RANGE = { near: 8, far: 40 }

const tagPosition = new Vector3()
const cameraPosition = new Vector3()

/** White letters on a dark plate, so that they read the same before any background. */
function createNameTexture(name: string): CanvasTexture {
  const canvas = element('canvas', { width: TAG.width, height: TAG.height })
  const context = canvas.getContext('2d') as CanvasRenderingContext2D
  context.font = '600 44px system-ui, sans-serif'
  context.textAlign = 'center'
  context.textBaseline = 'middle'
  const plateWidth = Math.min(TAG.width, context.measureText(name).width + 2 * TAG_PADDING)
  context.fillStyle = '#14202b'
  context.roundRect((TAG.width - plateWidth) / 2, 0, plateWidth, TAG.height, TAG_PADDING)
  context.fill()
  context.fillStyle = '#fff'
  context.fillText(name, TAG.width / 2, TAG.height / 2, TAG.width - 2 * TAG_PADDING)
  const texture = new CanvasTexture(canvas)
  texture.colorSpace = SRGBColorSpace
  return texture
}

/** A player's name, above their head. */
export class NameTag {
  readonly name: string
  readonly sprite: Sprite

  constructor(name: string) {
    this.name = name
    // It is opaque and writes depth. Blended, it would be painted over by water or glass that is sorted after it.
    const look = { transparent: false, alphaTest: 0.5, fog: false, toneMapped: false }
    this.sprite = new Sprite(new SpriteMaterial({ map: createNameTexture(name), ...look }))
    this.sprite.position.y = CHARACTER.height + 0.25
    this.sprite.center.y = 0
  }

  scaleFor(camera: Camera): void {
    const distance = this.sprite.getWorldPosition(tagPosition).distanceTo(camera.getWorldPosition(cameraPosition))
    const height = (TAG.metres * MathUtils.clamp(distance, TAG_RANGE.near, TAG_RANGE.far)) / TAG_RANGE.near
    this.sprite.scale.set((height * TAG.width) / TAG.height, height, 1)
  }

  dispose(): void {
    this.sprite.removeFromParent()
    this.sprite.material.map?.dispose()
    this.sprite.material.dispose()
  }
}
