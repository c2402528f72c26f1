// Each test pins one thing that this folder takes from three's insides. They run on the oldest and the newest three.
import {
  AnimationClip,
  AnimationMixer,
  AnimationUtils,
  BoxGeometry,
  DirectionalLight,
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshDepthMaterial,
  MeshLambertMaterial,
  MeshMatcapMaterial,
  MeshPhongMaterial,
  MeshPhysicalMaterial,
  MeshStandardMaterial,
  MeshToonMaterial,
  Object3D,
  PerspectiveCamera,
  PointLight,
  Raycaster,
  Scene,
  Texture,
  Vector2,
  Vector3,
  VectorKeyframeTrack,
  WebGLRenderTarget,
} from 'three'
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js'
import { describe, expect, test } from 'vitest'
import { createRenderer } from '../../../fixtures/headless.ts'
import { setCubicSpline } from './cubic-spline.ts'
import { createGpu } from './gpu.ts'
import { compressedFormatsOf, propertyNamesOf } from './loaders.ts'
import { deriveMaterial, installPatches } from './material-patches.ts'
import { drawEmpty, freezeMatrices, hideFromRenderer, ignoreMapUnlessCutOut, setCastsShadow } from './objects.ts'
import { limitRaycasts } from './raycast.ts'
import { addBakedShader, addFade } from './shaders.ts'
import { StreamedTexture } from './textures.ts'

function stage(material = new MeshStandardMaterial()) {
  const { gpu: gl, renderer } = createRenderer()
  const scene = new Scene()
  const camera = new PerspectiveCamera().translateZ(5)
  const mesh = new Mesh(new BoxGeometry(), material)
  const gpu = createGpu({ renderer, scene, root: scene, camera: () => camera, onRestored() {} })
  return { gl, gpu, renderer, scene, mesh, render: () => renderer.render(scene, camera) }
}

describe('programs', () => {
  test('compile links the one program that the first frame needs, without the object’s children', () => {
    const { gl, gpu, scene, mesh, render } = stage()
    scene.add(new PointLight())
    mesh.add(new Mesh(new BoxGeometry(), new MeshBasicMaterial()))
    const [program, ...others] = gpu.compile(mesh)
    expect(others).toEqual([])
    expect(program.isLinked()).toBe(true)
    program.readUniforms()
    expect(gpu.compile(mesh)).toEqual([])
    scene.add(mesh.clear())
    render()
    expect(gl.programs).toHaveLength(1)
  })

  test('compile links for the render target that the scene was last drawn to', () => {
    const { gl, gpu, renderer, scene, mesh, render } = stage()
    const target = new WebGLRenderTarget(4, 4)
    renderer.setRenderTarget(target)
    render()
    renderer.setRenderTarget(null)
    gpu.compile(mesh)
    renderer.setRenderTarget(target)
    scene.add(mesh)
    render()
    expect(gl.programs).toHaveLength(1)
  })
})

describe('objects', () => {
  test('an empty draw uploads and links all that a real one needs, shadows included, and draws no vertex', () => {
    const { gl, renderer, scene, mesh, render } = stage()
    renderer.shadowMap.enabled = true
    scene.add(Object.assign(new DirectionalLight(), { castShadow: true }), Object.assign(mesh, { castShadow: true }))
    const end = drawEmpty(mesh)
    render()
    end()
    const vertices = () => gl.calls.filter(({ name }) => name === 'drawElements').map(({ args }) => args[1])
    expect(vertices().filter((count) => count > 0)).toEqual([])
    gl.calls.length = 0
    render()
    expect(vertices()).toEqual([36, 36])
    expect(gl.count(/link|buffer/)).toBe(0)
  })

  test('a hidden light is in no program, and its children are still drawn', () => {
    const { gl, scene, mesh, render } = stage()
    const light = new PointLight().add(mesh)
    hideFromRenderer(light)
    scene.add(light)
    render()
    expect(gl.programs[0].fragment).not.toMatch(/pointLights\[ 1 \]/)
    light.layers.enableAll()
    render()
    expect(gl.programs[1].fragment).toMatch(/pointLights\[ 1 \]/)
  })

  test('a shadow pass leaves a depth material’s write flags alone', () => {
    const { renderer, scene, mesh, render } = stage()
    renderer.shadowMap.enabled = true
    mesh.customDepthMaterial = new MeshDepthMaterial()
    setCastsShadow(mesh.customDepthMaterial, false)
    let used = null
    mesh.onBeforeShadow = (...args) => (used = args[5])
    scene.add(Object.assign(new DirectionalLight(), { castShadow: true }), Object.assign(mesh, { castShadow: true }))
    render()
    expect(used).toMatchObject({ depthWrite: false, colorWrite: false })
  })

  test.each([0, 0.5])('a shadow reads its caster’s map only under an alpha test (%s)', (alphaTest) => {
    const { gl, renderer, scene, mesh, render } = stage(new MeshStandardMaterial({ map: new Texture(), alphaTest }))
    renderer.shadowMap.enabled = true
    mesh.customDepthMaterial = new MeshDepthMaterial()
    ignoreMapUnlessCutOut(mesh.customDepthMaterial)
    scene.add(Object.assign(new DirectionalLight(), { castShadow: true }), Object.assign(mesh, { castShadow: true }))
    render()
    const depth = gl.programs.find(({ vertex }) => vertex.includes('MeshDepthMaterial'))
    expect(depth.fragment.includes('#define USE_MAP')).toBe(alphaTest > 0)
  })

  test('a frame does not update frozen matrices', () => {
    const { scene, mesh, render } = stage()
    const group = new Group().add(mesh.translateX(1))
    freezeMatrices(group)
    scene.add(group)
    render()
    expect(mesh.matrixWorld.elements[12]).toBe(0)
  })

  test('a ray does not descend into a group that refuses it', () => {
    const group = new Group().add(stage().mesh)
    const hits = () => new Raycaster(new Vector3(0.1, 5, 0), new Vector3(0, -1, 0)).intersectObject(group)
    expect(hits()).toHaveLength(1)
    limitRaycasts(group, () => false)
    expect(hits()).toEqual([])
  })
})

describe('textures', () => {
  const pixels = (side) => ({ mipmaps: [{ width: side, height: side }], compression: null, colorSpace: 'srgb' })

  test('three binds whichever handle a streamed texture, or its clone, has now, and uploads nothing', () => {
    const texture = new StreamedTexture()
    const { gl, gpu, scene, mesh, render } = stage(new MeshStandardMaterial({ map: texture.clone() }))
    scene.add(mesh)
    for (const side of [4, 8]) {
      texture.image.handle = gpu.createTexture(pixels(side)).handle
      gl.calls.length = 0
      render()
      expect(gl.boundTextures()).toContain(texture.image.handle)
      expect(gl.calls.filter(({ name }) => /^tex/.test(name))).toEqual([])
    }
  })

  test('an app’s needsUpdate is heard, and an image of its own is uploaded as usual', () => {
    const texture = new StreamedTexture()
    const { gl, scene, mesh, render } = stage(new MeshStandardMaterial({ map: texture }))
    const heard = []
    texture.image.onUpdate = ({ anisotropy }) => heard.push(anisotropy)
    Object.assign(texture, { anisotropy: 8, needsUpdate: true })
    expect(heard).toEqual([8])
    Object.assign(texture, { image: { width: 16, height: 16 }, needsUpdate: true })
    scene.add(mesh)
    render()
    expect(gl.live('Texture').map(({ width }) => width)).toContain(16)
  })

  test('rows go to their own texture, unflipped, whatever three did last', () => {
    const { gl, gpu, renderer } = stage()
    const [first] = [gpu.createTexture(pixels(4)), gpu.createTexture(pixels(8))]
    renderer.initTexture(Object.assign(new Texture({ width: 2, height: 2 }), { needsUpdate: true }))
    first.upload(0, 1, { data: new Uint8Array(16), width: 4, height: 1 })
    expect(gl.calls.at(-1)).toMatchObject({ name: 'texSubImage2D', texture: first.handle, isFlipped: false })
  })
})

describe('materials', () => {
  const kinds = [MeshStandardMaterial, MeshPhysicalMaterial, MeshBasicMaterial, MeshLambertMaterial, MeshPhongMaterial]
  const patched = (material, ...patches) => {
    const page = stage(material)
    installPatches(
      material,
      patches.map((apply) => ({ apply, key: () => '' })),
    )
    page.gpu.compile(page.mesh)
    return page.gl.programs[0]
  }

  for (const Kind of [...kinds, MeshToonMaterial, MeshMatcapMaterial]) {
    test(`every shader of the bake, and the fade, finds its places in ${Kind.name}`, () => {
      const ground = { layers: [{}], tile: 1 }
      for (const baked of [{ shader: 'blockout' }, { shader: 'sky' }, { ground }]) {
        const material = new Kind()
        const { fragment } = patched(
          material,
          (shader) => addBakedShader(shader, material, baked, { map: new Texture() }),
          (shader) => addFade(shader, { value: new Vector2() }),
        )
        expect(fragment).toMatch(/seamwalk(Surface|Ground)/)
        expect(fragment).toContain('seamwalkRange')
      }
    })
  }

  test('a patch that misses says which material, which place and which three', () => {
    const material = new MeshStandardMaterial({ name: 'Hedge' })
    const removeChunk = (shader) =>
      (shader.fragmentShader = shader.fragmentShader.replace('<color_fragment>', '<common>'))
    const addBlockout = (shader) => addBakedShader(shader, material, { shader: 'blockout' }, {})
    expect(() => patched(material, removeChunk, addBlockout)).toThrow(
      /cannot patch the material "Hedge": its fragmentShader has no #include <color_fragment> \(three r\d+\)/,
    )
  })

  test('a derived material has its own program, and disposing of it leaves the original’s', () => {
    const { gl, gpu, renderer, mesh } = stage()
    const derived = deriveMaterial(mesh.material)
    installPatches(derived, [{ apply() {}, key: () => 'derived' }])
    gpu.compile(mesh)
    gpu.compile(new Mesh(mesh.geometry, derived))
    expect(gl.programs).toHaveLength(2)
    derived.dispose()
    expect(renderer.info.programs).toHaveLength(1)
  })

  test('properties that have setters are listed by their public names', () => {
    expect(propertyNamesOf(new MeshPhysicalMaterial())).toEqual(expect.arrayContaining(['clearcoat', 'alphaTest']))
  })
})

test('KTX2Loader keeps the formats of a renderer under the names that are used here', () => {
  const { renderer } = stage()
  const { workerConfig } = new KTX2Loader().detectSupport(renderer)
  expect(compressedFormatsOf(renderer)).toEqual(workerConfig)
})

test('a cubic spline is played by its tangents, and AnimationUtils know it as one', () => {
  // Each key is an in-tangent, a value and an out-tangent.
  const track = new VectorKeyframeTrack('.position', [0, 1], [0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 1, 2, 0, 0, 0, 0])
  setCubicSpline(track)
  const [object, clip] = [new Object3D(), new AnimationClip('', 1, [track])]
  const mixer = new AnimationMixer(object)
  mixer.clipAction(clip).play()
  mixer.update(0.5)
  expect(object.position.toArray()).toEqual([1, 1, 0])
  AnimationUtils.makeClipAdditive(clip, 30)
  expect([...track.values.slice(3, 9)]).toEqual([-1, -2, 0, 4, 0, 0])
})
