// Building a material's nodes takes tens of milliseconds, and three does it in the first frame that draws with them. So
// each pass of the app is noted as it is drawn, and a mesh is then built for it between frames.
import type { Camera, Light, Material, Mesh, Scene } from 'three'
import type { LightsNode, WebGPURenderer } from 'three/webgpu'
import { type DrawArguments, insidesOf, type PassState, type RenderContext } from './insides.ts'

interface Pass {
  state: PassState
  camera: Camera
  lightsNode: LightsNode
  lights: Light[]
  overrideMaterial: Material | null
}

/** The passes into one context in the last frame that had any, by all that their builds depend on. */
interface ContextUse {
  frame: number
  passes: Map<string, Pass>
  /** The keys of the frame before that. */
  earlier: Set<string>
}

/** A pass that has not been drawn for longer may have had its target disposed of. */
const RECENT_FRAMES = 2

export const isShadowPass = ({ overrideMaterial }: Pick<Scene, 'overrideMaterial'>): boolean =>
  overrideMaterial !== null && 'isShadowPassMaterial' in overrideMaterial

export class PassRecorder {
  /** Rises whenever the same materials need other builds. */
  version = 0
  readonly #renderer: WebGPURenderer
  readonly #scene: Scene
  readonly #uses = new Map<RenderContext, ContextUse>()
  #frame = 0
  /** That of the pass which was noted last. */
  #renderId = 0
  /** Counts down, so that it is no real pass's. */
  #ownRenderId = 0

  constructor(renderer: WebGPURenderer, scene: Scene) {
    this.#renderer = renderer
    this.#scene = scene
  }

  nextFrame(): void {
    this.#frame++
  }

  /** Call for each draw of the scene. */
  note(camera: Camera, lightsNode: LightsNode): void {
    const { _nodes: nodes, _currentRenderContext: context, _precompilationState } = insidesOf(this.#renderer)
    if (nodes.nodeFrame.renderId === this.#renderId || _precompilationState) return
    this.#renderId = nodes.nodeFrame.renderId
    const scene = this.#scene
    const { overrideMaterial } = scene
    const { contextNode } = this.#renderer
    const ofLights = isShadowPass(scene) ? 0 : nodes.getCacheKey(scene, lightsNode)
    const key = String([ofLights, contextNode.id, contextNode.version, overrideMaterial?.uuid])
    const { passes, earlier } = this.#thisFrameOf(context)
    if (!passes.has(key) && !earlier.has(key)) this.version++
    const state = insidesOf(this.#renderer)._getPrecompilationState()
    passes.set(key, { state, camera, lightsNode, lights: [...lightsNode.getLights()], overrideMaterial })
  }

  /** Builds a mesh's nodes for the recent passes, and uploads none of its buffers. Returns its new pipelines. */
  compile(mesh: Mesh): Promise<void>[] {
    const pending: Promise<void>[] = []
    for (const { frame, passes } of this.#uses.values()) {
      if (this.#frame - frame > RECENT_FRAMES) continue
      for (const pass of passes.values())
        if (mesh.castShadow || !isShadowPass(pass)) this.#compileFor(pass, mesh, pending)
    }
    return pending
  }

  forget(): void {
    this.#uses.clear()
  }

  #thisFrameOf(context: RenderContext): ContextUse {
    const last = this.#uses.get(context)
    if (last?.frame === this.#frame) return last
    const use = { frame: this.#frame, passes: new Map(), earlier: new Set(last?.passes.keys()) }
    this.#uses.set(context, use)
    return use
  }

  /** As `compileAsync` does. That knows only the canvas and no shadows, and uploads all at once. */
  #compileFor(
    { state, camera, lightsNode, lights, overrideMaterial }: Pass,
    mesh: Mesh,
    pending: Promise<void>[],
  ): void {
    const insides = insidesOf(this.#renderer)
    const scene = this.#scene
    const before = { lights: lightsNode.getLights(), overrideMaterial: scene.overrideMaterial }
    const { renderContext: context } = state
    insides._beginPreCompile(state)
    insides._nodes.nodeFrame.renderId = --this.#ownRenderId
    insides._handleObjectFunction = (object, material, _scene, _camera, _lights, _group, clipping, passId) => {
      const renderObject = insides._objects.get(object, material, scene, camera, lightsNode, context, clipping, passId)
      insides._nodes.updateBefore(renderObject)
      insides._nodes.updateForRender(renderObject)
      insides._bindings.updateForRender(renderObject)
      insides._pipelines.getForRender(renderObject, pending)
    }
    lightsNode.setLights(lights)
    scene.overrideMaterial = overrideMaterial
    try {
      for (const material of [mesh.material].flat()) {
        const draw: DrawArguments = [
          mesh,
          scene,
          camera,
          mesh.geometry,
          material,
          null,
          lightsNode,
          context.clippingContext,
        ]
        this.#renderer.renderObject(...draw)
      }
    } finally {
      lightsNode.setLights(before.lights)
      scene.overrideMaterial = before.overrideMaterial
      insides._finishPreCompile()
    }
  }
}
