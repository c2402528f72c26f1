/** Input past these is refused before any real work. Each is well above what a browser could show. */
export const LIMITS = {
  fileMB: 1024,
  settingsMB: 16,
  /** Music, or an image that world.json names. */
  mediaMB: 64,
  nodes: 500_000,
  depth: 512,
  /** Elements in one accessor. */
  elements: 100_000_000,
  /** Meshes placed by one file, counting every instance, and each material of a mesh. */
  meshes: 3_000_000,
  /** Triangles placed by one file, counting every instance. */
  triangles: 200_000_000,
  textureSize: 16_384,
  zones: 100_000,
  /** Metres from the origin. */
  distance: 100_000_000,
} as const
