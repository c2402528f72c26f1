/**
 * Runs in the page before any of its scripts. It counts, from outside the library, what the main thread does:
 * `probe.frames` holds one record a frame, `probe.live` the GPU's objects that exist, `probe.decoded` any work of a worker's.
 * Until `probe.paints` is set, draws are validated and counted but left empty, since the software renderer is slow.
 */
export function installProbe() {
  const fresh = () => ({
    links: 0,
    builds: 0,
    firstDraws: 0,
    textureUploads: 0,
    textureBytes: 0,
    bufferUploads: 0,
    bufferBytes: 0,
    draws: 0,
    triangles: 0,
  })
  const probe = {
    frame: fresh(),
    total: fresh(),
    frames: [],
    live: {},
    twice: 0,
    fetched: [],
    decoded: 0,
    sample: null,
    paints: false,
    frozen: false,
    /** The RGBA of a part of the frame that has just been drawn, on either back end. */
    readPixels(left, top, width, height) {
      const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })
      context.drawImage(document.querySelector('canvas'), -left, -top)
      return context.getImageData(0, 0, width, height).data
    },
  }
  window.probe = probe
  const add = (name, amount = 1) => {
    probe.frame[name] += amount
    probe.total[name] += amount
  }
  function spy(target, name, watch) {
    const original = target[name]
    target[name] = function (...args) {
      const result = original.apply(this, args)
      watch(args, result)
      return result
    }
  }
  const gl = WebGL2RenderingContext.prototype
  spy(gl, 'linkProgram', () => add('links'))
  for (const name of ['texImage2D', 'texSubImage2D', 'texSubImage3D', 'compressedTexSubImage2D']) {
    spy(gl, name, (args) => {
      const source = args.at(-1)
      add('textureUploads')
      add(
        'textureBytes',
        args.length > 8 ? args[4] * args[5] * 4 : (source?.byteLength ?? (source?.width * source?.height * 4 || 0)),
      )
    })
  }
  for (const name of ['bufferData', 'bufferSubData']) {
    spy(gl, name, (args) => {
      add('bufferUploads')
      add('bufferBytes', args.find((each) => each?.byteLength)?.byteLength ?? 0)
    })
  }
  const drawn = new Set()
  let program = null
  spy(gl, 'useProgram', ([next]) => {
    program = next
  })
  const draws = { drawArrays: [2], drawElements: [1], drawArraysInstanced: [2, 3], drawElementsInstanced: [1, 4] }
  for (const [name, [count, instances]] of Object.entries(draws)) {
    const draw = gl[name]
    gl[name] = function (...args) {
      add('draws', args[count] > 0 ? 1 : 0)
      if (args[count] > 0 && !drawn.has(program)) add('firstDraws')
      if (args[count] > 0) drawn.add(program)
      add('triangles', (args[count] / 3) * (args[instances] ?? 1))
      draw.apply(this, probe.paints ? args : args.with(count, 0))
    }
  }
  for (const kind of ['Buffer', 'Texture', 'Program', 'VertexArray', 'Framebuffer']) {
    const deleted = new WeakSet()
    probe.live[kind] = 0
    spy(gl, `create${kind}`, () => probe.live[kind]++)
    spy(gl, `delete${kind}`, ([object]) => {
      if (!object) return
      if (deleted.has(object)) probe.twice++
      else probe.live[kind]--
      deleted.add(object)
    })
  }

  // three hands each renderer to its browser extension.
  window.__THREE_DEVTOOLS__ = new EventTarget()
  window.__THREE_DEVTOOLS__.addEventListener('observe', ({ detail }) => {
    if (!detail.isWebGPURenderer) return
    probe.renderer = detail
    detail.debug.onNodeBuilderCreated = () => add('builds')
  })
  if (window.GPUDevice) {
    for (const name of ['createRenderPipeline', 'createRenderPipelineAsync'])
      spy(GPUDevice.prototype, name, () => add('links'))
    spy(GPUQueue.prototype, 'writeTexture', ([, data]) => {
      add('textureUploads')
      add('textureBytes', data.byteLength)
    })
    spy(GPUQueue.prototype, 'writeBuffer', ([buffer, , data, , size = data.byteLength]) => {
      if (buffer.usage & GPUBufferUsage.UNIFORM) return
      add('bufferUploads')
      add('bufferBytes', size)
    })
    for (const name of ['draw', 'drawIndexed']) {
      const draw = GPURenderPassEncoder.prototype[name]
      GPURenderPassEncoder.prototype[name] = function (count, instances = 1, ...rest) {
        add('draws')
        add('triangles', (count / 3) * instances)
        if (probe.paints) draw.call(this, count, instances, ...rest)
      }
    }
    for (const kind of ['Buffer', 'Texture']) {
      const destroyed = new WeakSet()
      const { prototype } = window[`GPU${kind}`]
      const { destroy } = prototype
      spy(GPUDevice.prototype, `create${kind}`, () => probe.live[kind]++)
      prototype.destroy = function () {
        if (destroyed.has(this)) probe.twice++
        else probe.live[kind]--
        destroyed.add(this)
        destroy.call(this)
      }
    }
  }

  spy(window, 'fetch', ([url]) => probe.fetched.push(String(url.url ?? url)))
  spy(XMLHttpRequest.prototype, 'open', ([, url]) => probe.fetched.push(String(url)))
  spy(window, 'createImageBitmap', () => probe.decoded++)

  // A frame ends when the renderer's callback does, and holds all that happened since the one before.
  const request = window.requestAnimationFrame
  let cleared = false
  function onClear() {
    cleared = true
  }
  spy(gl, 'clear', onClear)
  // WebGPURenderer draws into a target of its own.
  spy(gl, 'clearBufferfv', onClear)
  if (window.GPUDevice) spy(GPUCommandEncoder.prototype, 'beginRenderPass', onClear)
  window.requestAnimationFrame = (callback) =>
    request((time) => {
      if (probe.frozen) return void window.requestAnimationFrame(callback)
      callback(time)
      if (!cleared) return
      if (probe.sample) probe.frames.push({ ...probe.frame, ...probe.sample() })
      ;[probe.last, probe.frame, cleared] = [probe.frame, fresh(), false]
    })
}

/** How many programs the page has drawn with so far. */
export const programsDrawn = (page) => page.evaluate(() => window.probe.total.firstDraws)

/** Records every frame while `action` runs. `sample` runs in the page, and adds to each record. */
export async function recordFrames(page, action, sample = () => window.seamwalk.snapshot()) {
  await page.evaluate(`probe.frames = []; probe.sample = ${sample}; 0`)
  await action()
  return page.evaluate(() => {
    window.probe.sample = null
    return window.probe.frames
  })
}
