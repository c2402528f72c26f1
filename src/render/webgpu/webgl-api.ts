import type { Texture } from 'three'
import { createWebGlFence } from '../gpu-queue.ts'
import type { GraphicsApi } from './graphics-api.ts'
import type { ThreeWebGlBackend } from './insides.ts'

interface TextureData {
  textureGPU: WebGLTexture
  glFormat: number
}

/** Far enough off the screen for the largest point. */
const OFF_SCREEN = -2048

/** For a WebGPURenderer that has fallen back to WebGL 2. */
export function createWebGlApi(backend: ThreeWebGlBackend): GraphicsApi {
  const { gl, state } = backend
  const lifetime = new AbortController()
  const next = (event: string): Promise<unknown> =>
    new Promise((resolve) => gl.canvas.addEventListener(event, resolve, { signal: lifetime.signal }))
  const handleOf = (texture: Texture): WebGLTexture => backend.get<TextureData>(texture).textureGPU

  /** Also sets how rows are unpacked. */
  function bindWithSampler(texture: Texture): void {
    state.bindTexture(gl.TEXTURE_2D, handleOf(texture))
    backend.textureUtils.setTextureParameters(gl.TEXTURE_2D, texture)
  }

  return {
    maxTextureSize: gl.getParameter(gl.MAX_TEXTURE_SIZE),
    // The back end that takes this one's place listens for itself.
    lost: next('webglcontextlost').then(() =>
      gl.canvas.removeEventListener('webglcontextlost', backend._onContextLost),
    ),
    restorable: next('webglcontextrestored'),
    createFence: () => createWebGlFence(gl),
    handleOf,
    upload(texture, level, top, { data, width, height }) {
      bindWithSampler(texture)
      const { glFormat } = backend.get<TextureData>(texture)
      const area = [gl.TEXTURE_2D, level, 0, top, width, height] as const
      if ('isCompressedTexture' in texture) gl.compressedTexSubImage2D(...area, glFormat, data)
      else gl.texSubImage2D(...area, glFormat, gl.UNSIGNED_BYTE, data)
    },
    updateSampler: bindWithSampler,
    drawOffScreen(_, draw) {
      const viewport = state.currentViewport.toArray()
      state.viewport(OFF_SCREEN, OFF_SCREEN, 1, 1)
      draw()
      state.viewport(...viewport)
    },
    dispose: () => lifetime.abort(),
  }
}
