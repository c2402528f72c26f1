import { type Camera, Group, type Object3D } from 'three'

/**
 * The objects of one chunk. Each pixel of the screen has a fixed number from 0 to 1, and they draw the pixels whose
 * number is from `from` up to `to`. Two versions whose ranges meet therefore share the screen exactly, with no sorting.
 */
export class FadingGroup extends Group {
  from = 0
  to = 1
  /** A skybox is right only in perspective, and only where its own shader cuts it out. */
  isSkybox = false

  /** Whether its range includes 0.5. Only that version casts a shadow, and is drawn by a pass that cannot fade. */
  get isDominant(): boolean {
    return this.from <= 0.5 && this.to > 0.5
  }

  /** Whether a pass must not draw it. One of shadows, or with one material for all, has no shader that could cut anything out. */
  isLeftOutOf(isOverridden: boolean, camera: Camera, mainCamera: () => Camera): boolean {
    if (isOverridden) return !this.isDominant || this.isSkybox
    return this.isSkybox && 'isOrthographicCamera' in camera && camera !== mainCamera()
  }

  setRange(from: number, to: number): void {
    this.from = from
    this.to = to
    this.visible = to > from
  }

  /** three does not descend where this returns false. */
  override raycast(): boolean {
    return this.isDominant
  }
}

export function fadingGroupOf(object: Object3D): FadingGroup | null {
  let above = object.parent
  while (above && !(above instanceof FadingGroup)) above = above.parent
  return above
}
