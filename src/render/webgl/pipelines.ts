// A driver builds a pipeline for each program, with each state and layout of vertices, in the first draw that has them.
// ANGLE, which Chromium and WebKit use, skips a draw of no vertices before it gets that far.
import type { Material, Mesh, WebGLRenderer } from 'three'
import { pipelineKeyOf } from '../materials/pipeline-key.ts'

/** Far enough off the screen for the largest point. */
const OFF_SCREEN = -2048

/** Draws meshes where nobody sees them. */
export class UnseenDraws {
  readonly #renderer: WebGLRenderer
  /** By three's program. */
  readonly #built = new WeakMap<object, Set<string>>()

  constructor(renderer: WebGLRenderer) {
    this.#renderer = renderer
  }

  /** Uploads a mesh with a draw of no vertices. If its pipeline is new, it then draws one triangle outside the picture. */
  draw(mesh: Mesh, material: Material, draw: () => void): void {
    const { drawRange } = mesh.geometry
    const { count } = drawRange
    try {
      drawRange.count = 0
      draw()
      drawRange.count = 3
      if (this.#addPipeline(mesh, material)) this.#drawOffScreen(draw)
    } finally {
      drawRange.count = count
    }
  }

  /** Returns whether it is new. */
  #addPipeline(mesh: Mesh, material: Material): boolean {
    const { currentProgram } = this.#renderer.properties.get(material) as { currentProgram: object }
    const target = this.#renderer.getRenderTarget()
    const key = String([target?.texture.type, target?.samples, pipelineKeyOf(mesh, material)])
    const keys = this.#built.get(currentProgram) ?? new Set()
    if (keys.has(key)) return false
    this.#built.set(currentProgram, keys.add(key))
    return true
  }

  #drawOffScreen(draw: () => void): void {
    const gl = this.#renderer.getContext()
    // A shadow pass sets the viewport without the renderer's knowing. A lost context has none.
    const [x, y, width, height] = gl.getParameter(gl.VIEWPORT) ?? [0, 0, 0, 0]
    gl.viewport(OFF_SCREEN, OFF_SCREEN, 1, 1)
    draw()
    gl.viewport(x, y, width, height)
  }
}
