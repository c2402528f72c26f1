import type { Material } from 'three'

export const SHALLOW = '#58d0c8'
export const DEEP = '#2380b8'

export interface Water {
  material: Material
  /** In seconds. */
  time: { value: number }
}
