// All that Seamwalk asks of a renderer. Only a back end knows a renderer's insides, or its shader language.
import type { Camera, Color, Material, Mesh, Scene, Texture, Vector3, WebGLRenderer } from 'three'
import type { WebGPURenderer } from 'three/webgpu'
import type { CompressedFormats } from '../decode/payload.ts'
import type { BakedMaterial } from '../format/extras.ts'
import type { Vec3 } from '../format/space.ts'
import type { Environment } from './environment.ts'
import type { Fence } from './gpu-queue.ts'
import type { GpuTexture, TextureLayout } from './textures/texture-image.ts'

/** Either of three's renderers. */
export type Renderer = WebGLRenderer | WebGPURenderer

export interface BackendOptions<Own extends Renderer = Renderer> {
  renderer: Own
  scene: Scene
  camera(): Camera
  /** The materials that it makes read this in each draw. */
  environment: Environment
  /** The context or the device is lost. */
  onLost(): void
  /** A lost context is back, with nothing in it. */
  onRestored(): void
  /** The scene is about to be drawn, and all is still in world coordinates. */
  beforeRender?(): void
  /** It has been drawn, and all is back in world coordinates. */
  afterRender?(): void
}

/** What a material is made from, besides the values that it was exported with. */
export interface MaterialRecipe {
  baked: BakedMaterial
  /** By the material's property, with a ground's layers as `layer0` and so on. */
  maps: Record<string, Texture>
  /** The plugins' hooks, in order. Each may change the material, or return another. */
  hooks: ((material: Material) => Material | undefined)[]
}

/** The kinds of material of one baked world. The materials of a kind share their programs. */
export interface MaterialKinds {
  /** Gives a mesh's material its kind, and the mesh what it casts shadows with. The material is `createMaterial`'s. */
  add(mesh: Mesh): void
  /**
   * Until this is called, a kind grows to hold the materials that are added, so none may be drawn. Returns as few of the
   * meshes so far as need every program and pipeline that all of them do.
   */
  close(): Mesh[]
}

/** A sky that is a gradient with a sun in it. */
export interface SkyColours {
  zenith: Color
  /** The colour of the fog, and of the horizon. */
  haze: Color
  sun: Color
  toSun: Vector3
  /** How much of the sky the fog hides. */
  fogShare: number
}

/** A program whose link has begun. */
export interface NewProgram {
  isLinked(): boolean
  /** Does what the renderer would otherwise do in the first frame that draws with it. */
  readUniforms(): void
}

export interface Backend {
  readonly isLost: boolean
  readonly maxTextureSize: number
  /** Whether a page can offer a WebXR session with this renderer. */
  readonly supportsXr: boolean
  compressedFormats(): CompressedFormats
  /** What lives on the GPU, the app's own included. */
  counts(): { geometries: number; textures: number; programs: number }
  /** Rises whenever the app draws in a way for which the same materials need other programs. */
  settingsVersion(): number
  /** Sets the point in the world that shaders take for zero. Call it outside any drawing. */
  setOrigin(origin: Vec3): void
  /** Call in each frame, outside any drawing. */
  update(): void
  createFence(): Fence

  /** Makes room for a texture, and uploads nothing. */
  createTexture(layout: TextureLayout): GpuTexture
  /** A material's map. Its `image` is a `TextureImage`, and it shows whichever texture that has. */
  createMap(): Texture
  /** The material to draw with. It fades as the `FadingGroup` above its mesh says. */
  createMaterial(exported: Material, recipe: MaterialRecipe): Material
  /** A material that follows the values of `material`, apart from those that it is given. It is disposed of by itself. */
  deriveMaterial(material: Material): Material
  /** The same, with `colour` mixed into each finished pixel. It has programs of its own. */
  deriveColoured(material: Material, colour: Color): Material
  /** For a triangle that covers the screen. It paints the far plane with `colours`, as they are in each frame. */
  createSkyMaterial(colours: SkyColours): Material
  createKinds(): MaterialKinds

  /** Starts to link the programs that one mesh needs in the app's scene. Returns those that are new. */
  compile(mesh: Mesh): NewProgram[]
  /**
   * Has a mesh of the scene drawn in each of the app's passes, where nobody sees it, until the returned function is
   * called. That uploads its buffers, and has the driver build its pipelines.
   */
  drawUnseen(mesh: Mesh): () => void
  dispose(): void
}
