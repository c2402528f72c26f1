import { BufferAttribute, BufferGeometry, Color, type Material, Mesh, Vector3 } from 'three'
import type { PluginContext, SkyColours } from '../../world/api/index.ts'
import type { Daylight } from './daylight.ts'

export interface SkyDome {
  mesh: Mesh<BufferGeometry, Material>
  /** `haze` is the fog's colour, and `fogShare` how much of the sky it hides. */
  paint(daylight: Daylight, haze: Color, fogShare: number): void
}

/** One triangle over the whole screen, at the far plane. It is drawn last of what is opaque, so only where it shows. */
export function createSkyDome(context: Pick<PluginContext, 'createSkyMaterial'>): SkyDome {
  const corners = new BufferAttribute(Float32Array.of(-1, -1, 0, 3, -1, 0, -1, 3, 0), 3)
  const colours: SkyColours = {
    zenith: new Color(),
    haze: new Color(),
    sun: new Color(),
    toSun: new Vector3(),
    fogShare: 0,
  }
  const mesh: SkyDome['mesh'] = new Mesh(new BufferGeometry().setAttribute('position', corners))
  mesh.visible = false
  void context.createSkyMaterial(colours).then((material) => Object.assign(mesh, { material, visible: true }))
  mesh.name = 'seamwalk sky'
  mesh.frustumCulled = false
  mesh.renderOrder = 1e6
  mesh.raycast = () => {}
  return {
    mesh,
    paint({ zenith, sun, toSun }, haze, fogShare) {
      Object.assign(colours, { zenith, sun, toSun, haze, fogShare })
    },
  }
}
