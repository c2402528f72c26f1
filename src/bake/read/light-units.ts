// glTF gives lights in candela and lux, which need a camera's exposure: daylight is 100,000. three, like Blender, draws
// with none, and daylight is about 3. Exporters write either kind of number, and no file says which.
import type { Document, Node } from '@gltf-transform/core'
import type { Light } from '@gltf-transform/extensions'
import type { PropertyTrack } from '../../format/extras.ts'
import { tracksOf } from '../extensions/pointers.ts'
import { groupBy } from '../group-by.ts'

/** A source file, with the `asset.generator` that it came with. */
export interface ExportedFile {
  document: Document
  generator: string
}

interface ExportedLight {
  light: Light
  isSun: boolean
  /** The tracks that animate its intensity. */
  tracks: PropertyTrack[]
}

/** How Blender's exporter turns a light's power, in W or for a sun in W/m², into an intensity. */
interface LightingMode {
  lamp: number
  sun: number
  /** Lamps up to this intensity look right as they are, and their author may have dimmed them to that end. */
  brightestLamp: number
}

const LUMENS_PER_WATT = 683
const STERADIANS = 4 * Math.PI

/** In three, these intensities give the picture that Blender gives. */
const UNITLESS = { lamp: 1 / STERADIANS, sun: 1 }
/** The default since Blender 3.4. A new lamp, of 10 W, becomes 544 cd. */
const STANDARD: LightingMode = { lamp: LUMENS_PER_WATT / STERADIANS, sun: LUMENS_PER_WATT, brightestLamp: 200 }
/** Before Blender 3.4, the only mode. */
const RAW: LightingMode = { lamp: 1, sun: 1, brightestLamp: 80 }

/** A brighter sun turns all that it shines on white, so its intensity is that of real daylight, and not three's. */
const BRIGHTEST_SUN = 30
const DAYLIGHT = 3

const isNear = (a: number, b: number, share: number): boolean => Math.abs(a - b) <= share * Math.abs(b)

const hasDigits = (value: number, digits: number, share: number): boolean =>
  isNear(value, Number(value.toPrecision(digits)), share)

/** Whether it is a number that someone might type, allowing for tools that write fewer digits than they read. */
const isRound = (value: number): boolean => hasDigits(value, 3, 1e-6) || hasDigits(value, 2, 1e-4)

/** Blender keeps a power as a 32-bit float, and converts it in 64 bits. Only the right mode gives such a float back. */
const isPower = (value: number): boolean => isRound(value) || isNear(value, Math.fround(value), 1e-13)

/** A spline has two tangents beside each value. */
const keysOf = ({ values, interpolation }: PropertyTrack): number[] =>
  values.filter((_, i) => interpolation !== 'CUBICSPLINE' || i % 3 === 1)

const peakOfTrack = (track: PropertyTrack): number => keysOf(track).reduce((most, key) => Math.max(most, key), 0)

const peakOf = ({ light, tracks }: ExportedLight): number => Math.max(light.getIntensity(), ...tracks.map(peakOfTrack))

function scaleTrack(track: PropertyTrack, factor: number): void {
  track.values = track.values.map((value) => value * factor)
}

function scaleLight({ light, tracks }: ExportedLight, factor: number): void {
  light.setIntensity(light.getIntensity() * factor)
  for (const track of tracks) scaleTrack(track, factor)
}

function lightsOf(document: Document): ExportedLight[] {
  const lightOf = (node: Node): Light | null => node.getExtension<Light>('KHR_lights_punctual')
  return [...groupBy(document.getRoot().listNodes(), lightOf)].flatMap(([light, nodes]) => {
    if (!light) return []
    // Nodes that share a light share its tracks too.
    const tracks = tracksOf(nodes[0]).filter(({ of, paths }) => of === 'Light' && paths[0] === 'intensity')
    return { light, isSun: light.getType() === 'directional', tracks }
  })
}

/** Blender does not divide a lamp's animated power by 4π, as it does the power at rest. */
function lacksSteradians(track: PropertyTrack, { light }: ExportedLight): boolean {
  const atRest = light.getIntensity()
  const peak = peakOfTrack(track)
  if (peak <= STANDARD.brightestLamp) return false
  if (hasDigits(peak / LUMENS_PER_WATT, 3, 1e-6)) return true
  return atRest > 0 && keysOf(track).some((key) => isNear(key, atRest * STERADIANS, 1e-6))
}

/** Nor does it multiply a sun's animated strength by 683. */
const lacksLumens = (track: PropertyTrack): boolean => peakOfTrack(track) <= BRIGHTEST_SUN

/** Null for Unitless, and for the lights of other exporters. */
function modeOf(lights: readonly ExportedLight[], generator: string): LightingMode | null {
  const [, major, minor] = /Blender I\/O v(\d+)\.(\d+)/.exec(generator)?.map(Number) ?? []
  if (major < 3 || (major === 3 && minor < 4)) return RAW
  const shining = lights.filter((each) => peakOf(each) > 0)
  const fits = (mode: typeof UNITLESS, some: readonly ExportedLight[]): boolean => {
    const powers = some.map((each) => (each.light.getIntensity() || peakOf(each)) / (each.isSun ? mode.sun : mode.lamp))
    return powers.filter(isPower).length > some.length / 2
  }
  // The numbers tell this mode even after a tool such as gltfpack has put in its own name as the generator.
  if (fits(STANDARD, shining)) return STANDARD
  if (major === undefined) return null
  // The other two modes differ only in their lamps.
  const lamps = shining.filter(({ isSun }) => !isSun)
  if (lamps.length === 0 || fits(UNITLESS, lamps)) return null
  return fits(RAW, lamps) ? RAW : STANDARD
}

function convertFrom(mode: LightingMode, lights: readonly ExportedLight[]): void {
  const isTooBright = (each: ExportedLight): boolean => peakOf(each) > (each.isSun ? BRIGHTEST_SUN : mode.brightestLamp)
  if (!lights.some(isTooBright)) return
  for (const each of lights) {
    if (each.isSun) for (const track of each.tracks.filter(lacksLumens)) scaleTrack(track, mode.sun)
    scaleLight(each, each.isSun ? UNITLESS.sun / mode.sun : UNITLESS.lamp / mode.lamp)
  }
}

/** Gives the lights of a zone and of its prefabs the intensities with which three draws them as they were meant. */
export function convertLightUnits(files: readonly ExportedFile[]): void {
  const exported = files.map(({ document, generator }) => ({ generator, lights: lightsOf(document) }))
  const all = exported.flatMap(({ lights }) => lights)
  for (const lamp of all.filter(({ isSun }) => !isSun)) {
    for (const track of lamp.tracks) if (lacksSteradians(track, lamp)) scaleTrack(track, 1 / STERADIANS)
  }
  // The files of one mode go together, so that a candle in a prefab stays as dim beside the zone's lamps as it was.
  for (const [mode, alike] of groupBy(exported, ({ lights, generator }) => modeOf(lights, generator))) {
    if (mode)
      convertFrom(
        mode,
        alike.flatMap(({ lights }) => lights),
      )
  }
  for (const sun of all.filter(({ isSun }) => isSun)) {
    if (peakOf(sun) > BRIGHTEST_SUN) scaleLight(sun, DAYLIGHT / peakOf(sun))
  }
}
