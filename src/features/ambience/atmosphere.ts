import {
  type Camera,
  Color,
  DirectionalLight,
  FogExp2,
  Group,
  HemisphereLight,
  MathUtils,
  Matrix4,
  Object3D,
  Vector3,
} from 'three'
import { createEnvironment, type PluginContext, type ToneMappingName } from '../../world/api/index.ts'
import type { Share } from './ambience-blend.ts'
import { createDaylight, daylightAt } from './daylight.ts'
import { approach, createLighting, hourOf } from './lighting.ts'
import { setFromProbe } from './probe-light.ts'
import { createSkyDome } from './sky-dome.ts'
import { Toning } from './toning.ts'

/** The lights, fog and sky of a scene. Every light is there from the start, and only values change. */
export interface Atmosphere {
  /** Call before the first `update`. */
  setOptions(options: { shadowReach: number; sky: boolean; toneMapping?: ToneMappingName }): void
  /** Goes a `step` of the way, from 0 to 1, to the ambience of a place. Returns whether it was not there yet. */
  update(shares: readonly Share[], step: number, camera: Camera): boolean
  dispose(): void
}

const SHADOW_TEXELS = 2048
/** A light that is off by no more than this has got there. */
const NEAR_ENOUGH = 1e-3
const ORIGIN = new Vector3()

function createSun(): DirectionalLight {
  const sun = new DirectionalLight()
  const { shadow } = sun
  sun.castShadow = true
  shadow.mapSize.setScalar(SHADOW_TEXELS)
  shadow.normalBias = 0.07
  shadow.bias = -0.00004
  shadow.radius = 2.5
  return sun
}

/** `shadowReach` is half the side of the square around the camera that has shadows. */
function setShadowReach({ shadow }: DirectionalLight, shadowReach: number): void {
  shadow.camera.left = -shadowReach
  shadow.camera.right = shadowReach
  shadow.camera.top = shadowReach
  shadow.camera.bottom = -shadowReach
  shadow.camera.near = 1
  shadow.camera.far = shadowReach * 8
  shadow.camera.updateProjectionMatrix()
}

export function createAtmosphere(
  context: Pick<PluginContext, 'host' | 'environment' | 'createSkyMaterial'>,
): Atmosphere {
  const { scene, renderer } = context.host
  const toning = new Toning(renderer, context.environment)
  const lighting = createLighting()
  const daylight = createDaylight()
  const dome = createSkyDome(context)
  const sun = createSun()
  const ambient = new HemisphereLight()
  const fog = new FogExp2(0)
  const groundLight = new Color()
  const tint = new Color()
  const cameraPosition = new Vector3()
  const sunRotation = new Matrix4()
  const root = new Group().add(sun, sun.target, ambient)
  root.name = 'seamwalk ambience'
  let shadowReach = 0
  let toneMapping: ToneMappingName | undefined
  /** The shares whose light it shows, once it has got there. */
  let reached: readonly Share[] | null = null
  const earlierFog = scene.fog
  scene.add(root)
  scene.fog = fog
  context.environment.fog = fog

  /** Centres the shadows ahead of the camera. Moving them by whole texels keeps their edges from crawling. */
  function aimSun(camera: Camera): void {
    const texel = (2 * shadowReach) / SHADOW_TEXELS
    const centre = camera.getWorldDirection(sun.target.position).multiplyScalar(shadowReach / 2)
    centre.add(camera.getWorldPosition(cameraPosition))
    sunRotation.lookAt(daylight.toSun, ORIGIN, Object3D.DEFAULT_UP)
    centre.applyMatrix4(sunRotation.transpose())
    centre.divideScalar(texel).round().multiplyScalar(texel)
    centre.applyMatrix4(sunRotation.transpose())
    sun.position.copy(centre).addScaledVector(daylight.toSun, shadowReach * 5)
  }

  function showLighting(): void {
    const { skylight, horizon, toSun } = daylightAt(hourOf(lighting), daylight)
    sun.color.copy(daylight.sun)
    sun.intensity = lighting.sun[0] ** 2
    // What falls on level ground, and so what surfaces send back.
    groundLight.copy(daylight.sun).multiplyScalar(Math.max(0, toSun.y)).add(skylight)
    setFromProbe(ambient, lighting, skylight, groundLight)
    const [fill, studio] = lighting.kind
    const { color: sky, groundColor: ground, position: up } = ambient
    Object.assign(context.environment, { sky, ground, up, fill, studio })
    toning.show(lighting)
    const fogDistance = Math.exp(lighting.fog[0])
    fog.color.copy(horizon).multiplyScalar(1 - lighting.tint[3])
    fog.color.add(tint.fromArray(lighting.tint))
    fog.density = Math.sqrt(Math.LN2) / fogDistance
    dome.paint(daylight, fog.color, 1 - MathUtils.smoothstep(fogDistance, 40, 400))
  }

  return {
    setOptions(options) {
      shadowReach = options.shadowReach
      toneMapping = options.toneMapping
      reached = null
      if (toneMapping !== 'none') toning.turnOn()
      setShadowReach(sun, shadowReach)
      if (options.sky) root.add(dome.mesh)
      else root.remove(dome.mesh)
    },
    update(shares, step, camera) {
      if (shares !== reached) {
        reached = approach(lighting, shares, step, toneMapping) <= NEAR_ENOUGH ? shares : null
        showLighting()
      }
      aimSun(camera)
      return reached === null
    },
    dispose() {
      scene.remove(root)
      toning.dispose()
      Object.assign(context.environment, createEnvironment())
      if (scene.fog === fog) scene.fog = earlierFog
      for (const each of [sun, dome.mesh.geometry, dome.mesh.material]) each.dispose()
    },
  }
}
