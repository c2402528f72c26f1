import { type BufferGeometry, Color, type ColorRepresentation, Float32BufferAttribute } from 'three'

/** Gives a geometry one colour, and no normals. The clouds and the ball are both made so, and share a program. */
export function painted(geometry: BufferGeometry, colour: ColorRepresentation): BufferGeometry {
  const rgb = new Color(colour).toArray()
  const colours = Array.from({ length: geometry.attributes.position.count }, () => rgb).flat()
  return geometry.deleteAttribute('normal').setAttribute('color', new Float32BufferAttribute(colours, 3))
}
