import type { Texture } from 'three'
import type { GraphicsApi } from './graphics-api.ts'
import type { ThreeWebGpuBackend } from './insides.ts'

export function createWebGpuApi(backend: ThreeWebGpuBackend): GraphicsApi {
  const { device } = backend
  const handleOf = (texture: Texture): GPUTexture => backend.get<{ texture: GPUTexture }>(texture).texture
  return {
    maxTextureSize: device.limits.maxTextureDimension2D,
    lost: device.lost,
    restorable: device.lost,
    createFence() {
      let isPending = true
      function end(): void {
        isPending = false
      }
      device.queue.onSubmittedWorkDone().then(end, end)
      return { isPending: () => isPending, dispose() {} }
    },
    handleOf,
    upload(texture, mipLevel, top, { data, width, height }) {
      // A block format is copied in whole blocks, even where a mipmap is smaller than one.
      const block = 'isCompressedTexture' in texture ? 4 : 1
      const [columns, rows] = [width, height].map((texels) => Math.ceil(texels / block))
      device.queue.writeTexture(
        { texture: handleOf(texture), mipLevel, origin: [0, top] },
        data as Uint8Array<ArrayBuffer>,
        { bytesPerRow: data.byteLength / rows },
        [columns * block, rows * block],
      )
    },
    // Here a sampler belongs to each map that shows the texture.
    updateSampler() {},
    drawOffScreen(context, draw) {
      const { currentPass } = backend.get<{ currentPass?: GPURenderPassEncoder }>(context)
      // A pass into the layers of an array has none.
      if (!currentPass) return
      currentPass.setScissorRect(0, 0, 0, 0)
      draw()
      if (context.scissor) backend.updateScissor(context)
      else currentPass.setScissorRect(0, 0, context.width, context.height)
    },
    dispose() {},
  }
}
