import type { Box3 } from 'three'

export const volumeOf = ({ min, max }: Box3): number => (max.x - min.x) * (max.y - min.y) * (max.z - min.z)
