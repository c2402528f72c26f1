/** What the page's WebGL or WebGPU has been asked, counted from outside the library. */
export interface Counters {
  /** Objects that exist, by kind. */
  live: Record<string, number>
  /** Bytes of textures and buffers: now, and at most. */
  bytes: number
  mostBytes: number
  /** Of the last frame. */
  draws: number
  triangles: number
  /** Under WebGPURenderer: its builds of nodes and its pipelines so far, and those of them that were in a frame. */
  built: Record<'nodes' | 'nodesInFrames' | 'pipelines' | 'pipelinesInFrames', number>
  /** Until it is set, draws are counted and left empty, since the software renderer is slow. */
  paints: boolean
  /** Holds back all frames. */
  frozen: boolean
}

declare global {
  interface Window {
    counters: Counters
  }
}

/** Run it in the page before any of its scripts. */
export const COUNTERS = `{
  const counters = (window.counters = { live: {}, bytes: 0, mostBytes: 0, draws: 0, triangles: 0, paints: false, frozen: false })
  const gl = WebGL2RenderingContext.prototype
  const spy = (name, watch) => {
    const real = gl[name]
    gl[name] = function (...args) {
      watch.apply(this, args)
      return real.apply(this, args)
    }
  }
  const sizes = new WeakMap()
  const resize = (object, bytes) => {
    if (!object) return
    counters.bytes += bytes - (sizes.get(object) ?? 0)
    counters.mostBytes = Math.max(counters.mostBytes, counters.bytes)
    sizes.set(object, bytes)
  }
  for (const kind of ['Buffer', 'Texture', 'Program', 'VertexArray', 'Framebuffer']) {
    counters.live[kind] = 0
    spy('create' + kind, () => counters.live[kind]++)
    spy('delete' + kind, (object) => {
      if (object) counters.live[kind]--
      resize(object, 0)
    })
  }
  const RGBA8 = [0x8058, 0x8c43]
  spy('texStorage2D', function (_, levels, format, width, height) {
    const bytes = width * height * (RGBA8.includes(format) ? 4 : 1) * (levels > 1 ? 4 / 3 : 1)
    resize(this.getParameter(this.TEXTURE_BINDING_2D), bytes)
  })
  spy('bufferData', function (target, data) {
    const binding = target === this.ARRAY_BUFFER ? this.ARRAY_BUFFER_BINDING : this.ELEMENT_ARRAY_BUFFER_BINDING
    resize(this.getParameter(binding), data.byteLength ?? data)
  })

  let frame = { draws: 0, triangles: 0 }
  const calls = { drawArrays: [2], drawElements: [1], drawArraysInstanced: [2, 3], drawElementsInstanced: [1, 4] }
  for (const [name, [count, instances]] of Object.entries(calls)) {
    const draw = gl[name]
    gl[name] = function (...args) {
      if (args[count] > 0) frame.draws++
      frame.triangles += (args[count] / 3) * (args[instances] ?? 1)
      draw.apply(this, counters.paints ? args : args.with(count, 0))
    }
  }

  let isInFrame = false
  counters.built = { nodes: 0, nodesInFrames: 0, pipelines: 0, pipelinesInFrames: 0 }
  const onBuilt = (name) => {
    counters.built[name]++
    if (isInFrame) counters.built[name + 'InFrames']++
  }
  // three hands each renderer to its browser extension.
  window.__THREE_DEVTOOLS__ = new EventTarget()
  __THREE_DEVTOOLS__.addEventListener('observe', ({ detail }) => {
    if (detail.isWebGPURenderer) detail.debug.onNodeBuilderCreated = () => onBuilt('nodes')
  })
  if (window.GPUDevice) {
    const after = ({ prototype }, name, watch) => {
      const real = prototype[name]
      prototype[name] = function (...args) {
        const result = real.apply(this, args)
        watch.call(this, result)
        return result
      }
    }
    const texelBytes = (format) => (/^(bc|etc|astc)/.test(format) ? 1 : format === 'rgba16float' ? 8 : 4)
    after(GPUDevice, 'createBuffer', (buffer) => resize(buffer, buffer.size))
    after(GPUDevice, 'createTexture', (texture) => {
      const { width, height, format, mipLevelCount, sampleCount } = texture
      resize(texture, width * height * texelBytes(format) * sampleCount * (mipLevelCount > 1 ? 4 / 3 : 1))
    })
    for (const kind of [GPUBuffer, GPUTexture]) after(kind, 'destroy', function () { resize(this, 0) })
    for (const name of ['createRenderPipeline', 'createRenderPipelineAsync']) after(GPUDevice, name, () => onBuilt('pipelines'))
    for (const name of ['draw', 'drawIndexed']) {
      const draw = GPURenderPassEncoder.prototype[name]
      GPURenderPassEncoder.prototype[name] = function (count, instances = 1, ...rest) {
        frame.draws++
        frame.triangles += (count / 3) * instances
        if (counters.paints) draw.call(this, count, instances, ...rest)
      }
    }
  }

  const request = requestAnimationFrame
  window.requestAnimationFrame = (callback) =>
    request((time) => {
      if (counters.frozen) return void requestAnimationFrame(callback)
      isInFrame = true
      callback(time)
      isInFrame = false
      if (frame.draws === 0) return
      Object.assign(counters, frame)
      frame = { draws: 0, triangles: 0 }
    })
}`
