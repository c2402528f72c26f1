import { DataTexture, LinearFilter, LinearMipmapLinearFilter, type Texture } from 'three'

/**
 * A white map with the defaults of three's `Texture`, to stand in for a real one. Software drivers, such as Mesa's and SwiftShader, compile
 * a program again for each combination of formats, filters and wrapping that it is drawn with.
 */
export function createWhiteMap(): Texture {
  return Object.assign(new DataTexture(new Uint8Array(2 * 2 * 4).fill(255), 2, 2), {
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: true,
    needsUpdate: true,
  })
}
