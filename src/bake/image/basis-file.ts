// The encoder takes no mipmaps for a KTX2 file. But it encodes images of several sizes into one .basis file, with one
// codebook, and a KTX2 file holds just the same data under another header.
import type { KTX2Container } from 'ktx-parse'

/** The place and the length of each field that is read, as `basis_file_header` and `basis_slice_desc` have them. */
const HEADER = {
  sliceCount: [14, 3],
  endpointCount: [39, 2],
  endpointsOffset: [41, 4],
  endpointsLength: [45, 3],
  selectorCount: [48, 2],
  selectorsOffset: [50, 4],
  selectorsLength: [54, 3],
  tablesOffset: [57, 4],
  tablesLength: [61, 4],
  slicesOffset: [65, 4],
} as const
const SLICE = { width: [5, 2], height: [7, 2], offset: [13, 4], length: [17, 4] } as const
const SLICE_BYTES = 23

/**
 * The images of an ETC1S .basis file as the mipmaps of one image. They must have alpha, so each is a slice of colour and
 * then one of alpha. `template` is any KTX2 file of that format.
 */
export function asMipmaps(basis: Uint8Array, template: KTX2Container): KTX2Container {
  const file = Buffer.from(basis)
  const field = ([at, length]: readonly [number, number], start = 0): number => file.readUIntLE(start + at, length)
  const part = (offset: number, length: number): Uint8Array<ArrayBuffer> => file.subarray(offset, offset + length)

  const firstSlice = field(HEADER.slicesOffset)
  function sliceAt(index: number): Uint8Array {
    const start = firstSlice + index * SLICE_BYTES
    return part(field(SLICE.offset, start), field(SLICE.length, start))
  }
  const images = Array.from({ length: field(HEADER.sliceCount) / 2 }, (_, i) => [sliceAt(2 * i), sliceAt(2 * i + 1)])
  return {
    ...template,
    pixelWidth: field(SLICE.width, firstSlice),
    pixelHeight: field(SLICE.height, firstSlice),
    levelCount: images.length,
    levels: images.map((slices) => ({ levelData: Buffer.concat(slices), uncompressedByteLength: 0 })),
    globalData: {
      endpointCount: field(HEADER.endpointCount),
      selectorCount: field(HEADER.selectorCount),
      endpointsData: part(field(HEADER.endpointsOffset), field(HEADER.endpointsLength)),
      selectorsData: part(field(HEADER.selectorsOffset), field(HEADER.selectorsLength)),
      tablesData: part(field(HEADER.tablesOffset), field(HEADER.tablesLength)),
      extendedData: new Uint8Array(),
      imageDescs: images.map(([colour, alpha]) => ({
        imageFlags: 0,
        rgbSliceByteOffset: 0,
        rgbSliceByteLength: colour.length,
        alphaSliceByteOffset: colour.length,
        alphaSliceByteLength: alpha.length,
      })),
    },
  }
}
