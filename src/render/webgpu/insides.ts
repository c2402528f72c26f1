// All that this back end takes from the insides of three's WebGPURenderer, which its types leave out.
import type { Camera, Material, Object3D, Scene, Texture } from 'three'
import type { LightsNode, Node, NodeBuilder, WebGPURenderer } from 'three/webgpu'

/** Earlier ones build the nodes of each instanced mesh anew, and cannot build outside a frame. */
export const LEAST_REVISION = 188

/** There is one for each kind of target and camera. */
export interface RenderContext {
  id: number
  scissor: boolean
  width: number
  height: number
  clippingContext: NonNullable<DrawArguments[7]> & { cacheKey: string }
}

/** One mesh with one material in one context. It holds its nodes' build, its uniforms and its pipeline. */
export interface RenderObject {
  object: Object3D
  context: RenderContext
  drawRange: { start: number; count: number }
  group: unknown
}

/** Those of `renderer.renderObject`. */
export type DrawArguments = Parameters<WebGPURenderer['renderObject']>

/** What three calls a back end: its code for WebGPU, or for WebGL 2. */
export interface ThreeBackend {
  constructor: new (parameters: object) => ThreeBackend
  parameters: { device?: GPUDevice }
  /** The data that it keeps for a texture or a context. */
  get<Data>(key: object): Data
  draw(renderObject: RenderObject, info: unknown): void
}

export interface ThreeWebGpuBackend extends ThreeBackend {
  device: GPUDevice
  updateScissor(context: RenderContext): void
}

export interface ThreeWebGlBackend extends ThreeBackend {
  gl: WebGL2RenderingContext
  state: {
    currentViewport: { toArray(): [number, number, number, number] }
    viewport(x: number, y: number, width: number, height: number): void
    bindTexture(target: number, texture: WebGLTexture): void
  }
  textureUtils: { setTextureParameters(target: number, texture: Texture): void }
  _onContextLost(event: Event): void
}

interface ResourceManager {
  dispose(): void
}

interface NodeManager {
  nodeFrame: { renderId: number }
  /** Covers the lights, the fog and the environment. */
  getCacheKey(scene: Scene, lights: LightsNode): number
  updateBefore(renderObject: RenderObject): void
  updateForRender(renderObject: RenderObject): void
}

/** What is done with each draw that `renderObject` has prepared. */
export type DrawHandler = (
  object: Object3D,
  material: Material,
  scene: Scene,
  camera: Camera,
  lights: LightsNode,
  group: unknown,
  clipping: unknown,
  passId?: string,
) => void

/** The renderer's target, outputs and context in one pass. */
export interface PassState {
  renderContext: RenderContext
}

export interface RendererInsides {
  backend: ThreeWebGpuBackend | ThreeWebGlBackend
  library: {
    fromMaterial(material: Material): Material | null
    getToneMappingFunction(mapping: number): ToneMappingFunction | null
  }
  _nodes: NodeManager
  _objects: ResourceManager & {
    get(...keys: [Object3D, Material, Scene, Camera, LightsNode, RenderContext, unknown, string?]): RenderObject
  }
  _geometries: ResourceManager
  _attributes: ResourceManager
  _textures: ResourceManager
  _bindings: { updateForRender(renderObject: RenderObject): void }
  /** With `pending`, a new pipeline is made in the background, and its promise is added. */
  _pipelines: { getForRender(renderObject: RenderObject, pending: Promise<void>[]): void }
  _animation: { nodes: NodeManager }
  _currentRenderContext: RenderContext
  _handleObjectFunction: DrawHandler
  /** Set between `_beginPreCompile` and `_finishPreCompile`. */
  _precompilationState: PassState | null
  _getPrecompilationState(): PassState
  _beginPreCompile(state: PassState): void
  _finishPreCompile(): void
  _isDeviceLost: boolean
  _initPromise: Promise<unknown> | null
  _getFallback: unknown
}

export type ToneMappingFunction = (colour: Node<'vec3'>, exposure: Node<'float'>) => Node<'vec3'>

export interface BuilderInsides extends NodeBuilder {
  material: Material
  context: { material: Material; irradiance: Node<'vec3'>; radiance: Node<'vec3'> }
  environmentNode: Node | null
  /** With `hasNode`, all uniforms are brought up to date in every draw. */
  observer: { hasNode: boolean }
}

export const insidesOf = (renderer: WebGPURenderer): RendererInsides => renderer as unknown as RendererInsides
