// Each test pins one thing that this folder takes from three's insides. They run on the oldest and the newest three.
import {
  AnimationClip,
  AnimationMixer,
  AnimationUtils,
  BoxGeometry,
  DirectionalLight,
  DoubleSide,
  Group,
  Mesh,
  MeshBasicMaterial,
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
  Vector3,
  VectorKeyframeTrack,
  WebGLRenderTarget,
} from 'three'
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js'
import { describe, expect, test } from 'vitest'
import { createRenderer } from '../../../fixtures/headless.ts'
import { propertyNamesOf } from '../../decode/loaders.ts'
import { createEnvironment } from '../environment.ts'
import { setCubicSpline } from '../model/cubic-spline.ts'
import { FadingGroup } from '../scene/fading-group.ts'
import { freezeMatrices, hideFromRenderer } from '../scene/objects.ts'
import { limitRaycasts } from '../scene/raycast.ts'
import { compressedFormatsOf, StreamedTexture } from './textures.ts'
import createWebGlBackend from './webgl-backend.ts'

function stage(material = new MeshStandardMaterial()) {
  const { gpu: gl, renderer } = createRenderer()
  const scene = new Scene()
  const camera = new PerspectiveCamera().translateZ(5)
  const mesh = new Mesh(new BoxGeometry(), material)
  const environment = createEnvironment()
  const gpu = createWebGlBackend({ renderer, scene, camera: () => camera, environment, onLost() {}, onRestored() {} })
  const kinds = gpu.createKinds()
  /** A mesh whose material is one of Seamwalk's. */
  function streamed(exported, { baked = {}, maps = {}, hooks = [] } = {}) {
    const made = new Mesh(mesh.geometry, gpu.createMaterial(exported, { baked, maps, hooks }))
    kinds.add(made)
    return made
  }
  /** Returns the frame's draws. */
  function render() {
    gl.draws.length = 0
    renderer.render(scene, camera)
    return [...gl.draws]
  }
  function castShadows(...meshes) {
    renderer.shadowMap.enabled = true
    for (const each of meshes) each.castShadow = true
    scene.add(Object.assign(new DirectionalLight(), { castShadow: true }))
  }
  return { gl, gpu, renderer, scene, mesh, streamed, render, castShadows }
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
  test('an unseen draw builds all that a real one needs, shadows included, with one triangle off the screen', () => {
    const { gl, gpu, scene, mesh, render, castShadows } = stage()
    castShadows(mesh)
    scene.add(mesh)
    render()
    const other = Object.assign(new Mesh(new BoxGeometry(), new MeshPhongMaterial()), { castShadow: true })
    scene.add(other).remove(mesh)
    const end = gpu.drawUnseen(other)
    const summary = (draws) => draws.map(({ vertices, isSeen }) => [vertices, isSeen])
    expect(summary(render())).toEqual([
      [3, false],
      [3, false],
    ])
    expect(gl.programs.every(({ isDrawn }) => isDrawn)).toBe(true)
    expect(render()).toEqual([])
    end()
    gl.calls.length = 0
    expect(summary(render())).toEqual([
      [36, true],
      [36, true],
    ])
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

  test('one material draws each chunk with its own range, and only the dominant one casts a shadow', () => {
    const { scene, streamed, render, castShadows } = stage()
    const first = streamed(new MeshStandardMaterial())
    const second = Object.assign(first.clone(), { customDepthMaterial: first.customDepthMaterial })
    const groups = [first, second].map((mesh) => new FadingGroup().add(mesh))
    castShadows(first, second)
    scene.add(...groups)
    groups[0].setRange(0, 0.25)
    groups[1].setRange(0.25, 1)
    const [shadow, ...draws] = render()
    expect(shadow.program.vertex).toContain('MeshDepthMaterial')
    expect(draws.map(({ fade }) => fade)).toEqual([
      [0, 0.25],
      [0.25, 1],
    ])
  })

  test.each([0, 0.5])('a shadow reads its caster’s map only under an alpha test (%s)', (alphaTest) => {
    const { gl, scene, streamed, render, castShadows } = stage()
    const mesh = streamed(new MeshStandardMaterial({ map: new Texture(), alphaTest }))
    castShadows(mesh)
    scene.add(mesh)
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
      texture.image.texture = gpu.createTexture(pixels(side))
      gl.calls.length = 0
      render()
      expect(gl.boundTextures()).toContain(texture.image.texture.handle)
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
  function programOf(material, recipe) {
    const { gl, gpu, streamed } = stage()
    gpu.compile(streamed(material, recipe))
    return gl.programs[0]
  }

  for (const Kind of [...kinds, MeshToonMaterial, MeshMatcapMaterial]) {
    test(`every shader of the bake finds its places in ${Kind.name}, and the fade discards last`, () => {
      const ground = { layers: [{}], tile: 1 }
      for (const baked of [{ shader: 'blockout' }, { shader: 'sky' }, { ground }]) {
        const { fragment } = programOf(new Kind(), { baked, maps: { map: new Texture() } })
        expect(fragment).toMatch(/seamwalk(Surface|Ground)/)
        expect(fragment).toMatch(/seamwalkFade\.y\) discard;\s*\}\s*$/)
      }
    })
  }

  test('a patch that misses says which material, which place and which three', () => {
    const material = new MeshStandardMaterial({ name: 'Hedge' })
    const { gpu, streamed } = stage()
    const mesh = streamed(material, { baked: { shader: 'blockout' } })
    const shader = {
      shaderName: 'Hedge',
      vertexShader: '#include <common> #include <begin_vertex>',
      fragmentShader: '#include <common>',
    }
    expect(() => mesh.material.onBeforeCompile(shader, gpu)).toThrow(
      /cannot patch the material "Hedge": its fragmentShader has no #include <color_fragment> \(three r\d+\)/,
    )
  })

  test('a material that a hook returns has its own program, and disposing of it leaves the app’s', () => {
    const { gl, gpu, renderer, mesh, streamed } = stage()
    const replaced = streamed(new MeshBasicMaterial(), { hooks: [() => mesh.material] })
    gpu.compile(mesh)
    gpu.compile(replaced)
    expect(gl.programs).toHaveLength(2)
    replaced.material.dispose()
    expect(renderer.info.programs).toHaveLength(1)
  })

  test('maps, alpha tests, sides and coats share one program, and each material stays as it was exported', () => {
    const { gl, gpu, scene, streamed, render } = stage()
    const map = new Texture()
    const exported = [
      {},
      { map, alphaTest: 0.5 },
      { normalMap: map, side: DoubleSide },
      { emissiveMap: map, clearcoat: 1 },
    ]
    const meshes = exported.map((values) => streamed(new MeshPhysicalMaterial(values)))
    const before = meshes.map(({ material }) => ({ ...material }))
    for (const mesh of meshes) gpu.compile(mesh)
    scene.add(...meshes)
    expect(render().map(({ culled }) => culled)).toEqual(['BACK', 'BACK', null, 'BACK'])
    expect(gl.programs).toHaveLength(1)
    expect(meshes.map(({ material }) => ({ ...material }))).toEqual(before)
  })

  test('what is see-through on both sides has one program, and is drawn from the back and then the front', () => {
    const { gl, gpu, scene, mesh, streamed, render } = stage()
    const pane = streamed(new MeshStandardMaterial({ transparent: true, side: DoubleSide }))
    gpu.compile(pane)
    scene.add(pane)
    expect(render().map(({ culled, front }) => [culled, front])).toEqual([
      ['FRONT', 'CCW'],
      ['BACK', 'CCW'],
    ])
    expect(gl.programs).toHaveLength(1)
    scene.add(mesh)
    expect(render()[0].culled).toBe('BACK')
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
