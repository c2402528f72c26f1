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
import type { World } from '../../three/create-world.ts'
import { createDaylight, daylightAt } from './daylight.ts'
import { approach, createMood, hourOf } from './mood.ts'
import { shineProbe } from './probe-light.ts'
import { createSkyDome } from './sky-dome.ts'

export interface AtmosphereOptions {
  /** Half the side of the square around the camera that has shadows, in metres. */
  shadowReach: number
  sky: boolean
}

const SHADOW_TEXELS = 2048
/** The mood follows a walk at this rate, which smooths what the blend by place cannot: a way in from above or below. */
const FOLLOW = 5

/** Lights a world by its ambience. Every light is there from the start, and only values change. Returns its update and dispose. */
export function createAtmosphere(
  world: World,
  { shadowReach, sky }: AtmosphereOptions,
): { update(seconds: number): void; dispose(): void } {
  const { scene, camera, invalidate } = world.host
  const [mood, daylight, dome] = [createMood(), createDaylight(), createSkyDome()]
  const [sun, ambient, fog] = [new DirectionalLight(), new HemisphereLight(), new FogExp2(0)]
  const [lit, tint, focus, sunward] = [new Color(), new Color(), new Vector3(), new Matrix4()]
  const root = Object.assign(new Group(), { name: 'seamwalk ambience' }).add(sun, sun.target, ambient)
  if (sky) root.add(dome.mesh)
  sun.castShadow = true
  sun.shadow.mapSize.setScalar(SHADOW_TEXELS)
  Object.assign(sun.shadow, { normalBias: 0.07, bias: -0.00004, radius: 2.5 })
  Object.assign(sun.shadow.camera, {
    left: -shadowReach,
    right: shadowReach,
    top: shadowReach,
    bottom: -shadowReach,
    near: 1,
    far: shadowReach * 8,
  })
  const earlierFog = scene.fog
  scene.add(root).fog = fog
  let cut = true
  const cancel = world.events.on('spawn', () => {
    cut = true
  })

  /** Moving by whole texels keeps the edges of shadows from crawling. */
  function aimSun(eye: Camera): void {
    const texel = (2 * shadowReach) / SHADOW_TEXELS
    const { position } = sun.target
    sunward.lookAt(daylight.toSun, focus.setScalar(0), Object3D.DEFAULT_UP).transpose()
    eye
      .getWorldDirection(position)
      .multiplyScalar(shadowReach / 2)
      .add(eye.getWorldPosition(focus))
    position.applyMatrix4(sunward).divideScalar(texel).round().multiplyScalar(texel).applyMatrix4(sunward.transpose())
    sun.position.copy(position).addScaledVector(daylight.toSun, shadowReach * 5)
  }

  return {
    update(seconds) {
      const left = approach(mood, world.ambience, cut ? 1 : 1 - Math.exp(-FOLLOW * seconds))
      if (left > 1e-3) invalidate()
      cut &&= world.ambience.length === 0
      const { skylight, horizon, toSun } = daylightAt(hourOf(mood), daylight)
      sun.color.copy(daylight.sun)
      sun.intensity = mood.sun[0] ** 2
      // What falls on level ground, and so what surfaces send back.
      lit.copy(daylight.sun).multiplyScalar(Math.max(0, toSun.y)).add(skylight)
      shineProbe(ambient, mood, skylight, lit)
      const distance = Math.exp(mood.fog[0])
      fog.color
        .copy(horizon)
        .multiplyScalar(1 - mood.tint[3])
        .add(tint.fromArray(mood.tint))
      fog.density = Math.sqrt(Math.LN2) / distance
      dome.paint(daylight, fog.color, 1 - MathUtils.smoothstep(distance, 40, 400))
      aimSun(camera())
    },
    dispose() {
      cancel()
      scene.remove(root)
      if (scene.fog === fog) scene.fog = earlierFog
      for (const each of [sun, dome.mesh.geometry, dome.mesh.material]) each.dispose()
    },
  }
}
