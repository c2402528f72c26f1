import type { GLTF } from '@gltf-transform/core'

/** An extension that a file uses, and that the bake leaves out in whole or in part. */
export interface LeftOut {
  extension: string
  /** Goes on from "the world lacks". */
  missing: string
}

const AUDIO = 'its sounds'
const METADATA = 'its metadata'

/** What is known to be lost with an extension. Any other that is not read gets a general message. */
const MISSING: Record<string, string> = {
  EXT_instance_features: METADATA,
  EXT_lights_ies: "its lights' profiles",
  EXT_lights_image_based: 'its environment light',
  EXT_mesh_features: METADATA,
  EXT_structural_metadata: METADATA,
  KHR_audio: AUDIO,
  KHR_audio_emitter: AUDIO,
  KHR_gaussian_splatting: 'its splats, which are drawn as points',
  KHR_interactivity: 'its behaviour graph',
  KHR_materials_diffuse_transmission: 'the light that shines through its thin surfaces',
  KHR_materials_variants: 'every material variant but the default',
  KHR_xmp_json_ld: METADATA,
  MOZ_hubs_components: 'its Hubs components, such as media frames, waypoints and the navigation mesh',
  MSFT_audio_emitter: AUDIO,
  MSFT_texture_dds: 'its DDS images, in place of which the ordinary ones are used',
  MX_background: 'its background image',
  MX_reflection_probes: 'its reflection probes',
  OMI_audio_emitter: AUDIO,
  OMI_physics_joint: 'its joints',
}

/** `read` are the extensions that the bake reads. */
export function leftOutOf({ extensionsUsed = [] }: GLTF.IGLTF, read: ReadonlySet<string>): LeftOut[] {
  return extensionsUsed.flatMap((extension) => {
    if (Object.hasOwn(MISSING, extension)) return { extension, missing: MISSING[extension] }
    return read.has(extension) ? [] : { extension, missing: 'whatever that describes' }
  })
}
