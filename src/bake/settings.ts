import { readFile, stat } from 'node:fs/promises'
import { type Node as JsonNode, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser'
import { z } from 'zod'
import { TONE_MAPPINGS } from '../format/environment.ts'
import { BakeError, suggestion } from './bake-error.ts'
import { FINDING_CODES } from './finding-codes.ts'
import { LIMITS } from './limits.ts'
import { siteSchema } from './site-schema.ts'
import type { Rule } from './zone/rules.ts'
import { parseTags, TAG_WORDS } from './zone/tags.ts'

const margin = z.number().min(0).describe('Metres by which a derived trigger reaches past the zone.')
const collide = z
  .enum(['all', 'tagged'])
  .describe('What is solid: everything static, or only objects with a collision tag.')
const textures = z
  .enum(['keep', 'ktx2'])
  .describe('Ship textures as they are, or as KTX2, which stays compressed on the GPU.')

const ignore = z.array(z.enum(FINDING_CODES)).describe('Findings that `seamwalk check` leaves out.')

const ambienceSchema = z
  .strictObject({
    music: z.string().nullable().optional().describe('An audio file, relative to world.json, or null for silence.'),
    time: z.number().min(0).max(24).optional().describe('The time of day, in hours: 17.5 is half past five.'),
    fog: z
      .strictObject({
        color: z
          .string()
          .regex(/^#([0-9a-f]{3}){1,2}$/i, 'expected a colour such as "#a0c4e0"')
          .optional()
          .describe('Default: that of the horizon.'),
        distance: z.number().positive().optional().describe('Metres at which it hides half of what is behind it.'),
      })
      .optional(),
    environment: z
      .string()
      .nullable()
      .optional()
      .describe(
        'An equirectangular image, relative to world.json, that gives light and reflections; or null for none.',
      ),
    environmentIntensity: z.number().min(0).optional().describe("A factor on the environment's light. Default: 1."),
    exposure: z.number().positive().optional().describe('A factor on all light: 2 is one stop brighter. Default: 1.'),
    toneMapping: z.enum(TONE_MAPPINGS).optional().describe('How light becomes a colour. Default: "neutral".'),
  })
  .describe('Music, light and fog.')

/** An ambience brings daylight and a light probe, unless it has only keys that are about the picture. */
export function hasDaylight(...ambiences: (z.output<typeof ambienceSchema> | undefined)[]): boolean {
  return ambiences.some(
    (each) => each && (Object.keys(each).length === 0 || ['music', 'time', 'fog'].some((key) => key in each)),
  )
}

const groundSchema = z.strictObject({
  textures: z
    .array(z.string())
    .min(1)
    .max(4)
    .describe('Images, relative to world.json, for where the vertex colour is black, red, green and blue.'),
  tile: z.number().positive().default(4).describe('Metres that each image covers.'),
})

const lightmaps = z
  .record(
    z.string(),
    z.strictObject({
      texture: z.string().describe('An image, relative to world.json. It is mapped by the second UV set.'),
      intensity: z.number().min(0).default(1).describe("At 1, white shows the material's own colour."),
      unlit: z.boolean().default(false).describe('The lightmap is all the light that the material gets.'),
    }),
  )
  .describe('Baked light, by the name of the material.')

const tags = z.string().superRefine((text, context) => {
  const [unknown] = parseTags('', text).unknown
  if (unknown === undefined && /\w/.test(text)) return
  const advice = suggestion(unknown ?? '', TAG_WORDS) || ` The tags are ${TAG_WORDS.join(', ')}.`
  context.addIssue({ code: 'custom', message: `"${unknown ?? text}" is no tag.${advice}` })
})

const rules = z
  .array(
    z
      .strictObject({
        name: z.string().optional().describe('Of an object, in any letter case. * stands for any text.'),
        material: z.string().optional().describe('Of a material, likewise.'),
        tags: tags.describe('As in the `seamwalk` property: "nocol keep".'),
      })
      .refine(({ name, material }) => (name ?? material) !== undefined, 'a rule needs a "name" or a "material"'),
  )
  .describe('Tags for files that one cannot edit. A later rule wins over an earlier one.')

const navigation = z
  .union(
    [
      z.literal(false),
      z.strictObject({
        height: z.number().min(0.25).optional().describe('Metres. Default 1.75.'),
        radius: z.number().min(0.04).optional().describe('Metres. Default 0.3, in proportion to `height`.'),
        stepHeight: z.number().min(0).optional().describe('Metres. Default 0.45, in proportion to `height`.'),
        maxSlope: z.number().min(0).max(85).optional().describe('Degrees. Default 50.'),
      }),
    ],
    { error: 'expected false, or a size with any of height, radius, stepHeight and maxSlope' },
  )
  .describe("The size that the navmesh is baked for, by default the player's. With false, none is baked.")

const layerName = z.string().min(1, 'expected the name of a layer').normalize()

const zoneSchema = z.strictObject({
  layer: layerName.optional().describe('The file is there only while this layer is on.'),
  position: z.tuple([z.number(), z.number(), z.number()]).optional().describe('Moves the file, in metres.'),
  rotationY: z.number().optional().describe('Turns the file about its origin, in degrees.'),
  scale: z.number().positive().optional().describe('Scales the file about its origin: 0.001 for millimetres.'),
  split: z
    .union([z.number().positive(), z.literal(false)], { error: 'expected a cell size in metres, or false' })
    .optional()
    .describe('Cell size in metres; false keeps the file whole.'),
  splitAlong: z
    .enum(['xz', 'xy'])
    .optional()
    .describe('The plane that the cells lie in: "xy" for a level that is seen side-on. Default: "xz".'),
  margin: margin.optional(),
  collide: collide.optional(),
  textures: textures.optional(),
  ignore: ignore.optional(),
  ambience: ambienceSchema.optional(),
  lightmaps: lightmaps.optional(),
  rules: rules.optional(),
})

const worldSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z
    .literal(1, { error: 'this Seamwalk reads version 1. Update Seamwalk' })
    .optional()
    .describe('The version of this format.'),
  name: z.string().optional().describe("Keeps this world's saved state apart from that of an app's other worlds."),
  site: siteSchema.optional(),
  start: z
    .string()
    .optional()
    .describe('The zone to start in. Default: the first with a spawn, else the place with most to see.'),
  layers: z.array(layerName).default([]).describe('The layers that are on at the start.'),
  margin: margin.default(12),
  horizon: z
    .number()
    .min(1)
    .default(300)
    .describe('Metres within which zones are drawn as geometry. The skybox shows the rest.'),
  closeUpRange: z
    .number()
    .positive()
    .default(150)
    .describe('Metres within which the chunks of an attached zone are never blockouts.'),
  exitDelay: z.number().min(0).default(1).describe('Seconds for which a zone stays attached after it was left.'),
  memoryMB: z
    .number()
    .positive()
    .optional()
    .describe('The most that the world holds on the GPU. Default: 512, and less on a phone.'),
  cacheMB: z
    .number()
    .min(0)
    .optional()
    .describe('The most that a browser keeps between visits. Default: 512. At 0 it keeps nothing.'),
  collide: collide.default('all'),
  navigation: navigation.default({}),
  textures: textures.default('keep'),
  ignore: ignore.default([]),
  ambience: ambienceSchema.optional(),
  grounds: z
    .record(z.string(), groundSchema)
    .default({})
    .describe('Materials that mix textures by vertex colour, by name.'),
  lightmaps: lightmaps.default({}),
  rules: rules.default([]),
  zones: z.record(z.string(), zoneSchema).default({}).describe('Settings by zone id.'),
})

type ZoneSettings = z.output<typeof zoneSchema>
export type WorldSettings = Omit<z.output<typeof worldSchema>, 'zones'> & { zones: Map<string, ZoneSettings> }

/** All that the bake of one file depends on, besides the file. */
export type FileSettings = Omit<ZoneSettings, 'layer' | 'ignore' | 'ambience' | 'lightmaps' | 'rules'> &
  Pick<WorldSettings, 'margin' | 'collide' | 'textures'> & { rules: Rule[]; probe: boolean; isModeScene?: boolean }

/** The world's rules come first, and then the file's own. */
export function settingsOf(world: WorldSettings, id: string): FileSettings {
  const { margin, collide, textures, ambience, zones } = world
  const {
    layer: _layer,
    ignore: _ignore,
    lightmaps: _lightmaps,
    ambience: ownAmbience,
    rules: ownRules = [],
    ...own
  } = zones.get(id) ?? {}
  return {
    margin,
    collide,
    textures,
    ...own,
    rules: [...world.rules, ...ownRules],
    probe: hasDaylight(ambience, ownAmbience),
  }
}

export const worldJsonSchema = (): object => ({
  title: 'Seamwalk world settings',
  allowComments: true,
  allowTrailingCommas: true,
  ...z.toJSONSchema(worldSchema, { io: 'input', target: 'draft-7' }),
})

/** Spells an id as the bake does: with forward slashes and composed accents. */
const asId = (typed: string): string => typed.normalize().replaceAll('\\', '/')

function keysAt(path: readonly PropertyKey[]): string[] {
  let schema: z.core.$ZodType = worldSchema
  for (const key of path) {
    if (schema instanceof z.ZodRecord) schema = schema.valueType
    else if (schema instanceof z.ZodArray) schema = schema.element
    else schema = (schema as z.ZodObject).shape[String(key)]
    if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) schema = schema.unwrap()
  }
  return Object.keys((schema as z.ZodObject).shape)
}

function describe(issue: z.core.$ZodIssue): string {
  const path = issue.path.map(String).join('.')
  if (issue.code !== 'unrecognized_keys') {
    const where = path ? `"${path}": ` : ''
    return `${where}${issue.message.replace('Invalid input: ', '')}`.replace(/(?<![.?])$/, '.')
  }
  const known = keysAt(issue.path)
  const adviceOn = (key: string): string => suggestion(key, known) || ` The keys are ${known.join(', ')}.`
  return issue.keys.map((key) => `unknown key "${key}"${path && ` in "${path}"`}.${adviceOn(key)}`).join(' ')
}

/** Parses the text of a world.json. `label` names it in errors. */
export function parseSettings(text: string, label: string): WorldSettings {
  const refuse = (offset: number, cause: string): never => {
    throw new BakeError(`${label}, line ${text.slice(0, offset).split('\n').length}: ${cause}`)
  }
  function toValue(node: JsonNode): unknown {
    if (node.type === 'array') return node.children?.map(toValue)
    if (node.type !== 'object') return node.value
    const entries = new Map<string, unknown>()
    for (const [key, value] of (node.children ?? []).map((property) => property.children ?? [])) {
      const name = asId(key.value)
      if (entries.has(name)) refuse(key.offset, `"${name}" is set twice. Keep one.`)
      entries.set(name, toValue(value))
    }
    return Object.fromEntries(entries)
  }

  const errors: ParseError[] = []
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  if (errors.length > 0) {
    const cause = printParseErrorCode(errors[0].error)
      .replace(/(?<=.)[A-Z]/g, ' $&')
      .toLowerCase()
    refuse(errors[0].offset, `not valid JSON (${cause}). Fix it there, and save it as UTF-8.`)
  }
  const result = worldSchema.safeParse(tree ? toValue(tree) : {})
  if (!result.success) {
    throw new BakeError(result.error.issues.map((issue) => `${label}: ${describe(issue)}`).join('\n'))
  }
  const { zones, start, ...rest } = result.data
  return { ...rest, start: start === undefined ? undefined : asId(start), zones: new Map(Object.entries(zones)) }
}

export async function readSettings(file: { path: string; label: string } | null): Promise<WorldSettings> {
  if (!file) return parseSettings('', '')
  if ((await stat(file.path)).size > LIMITS.settingsMB * 2 ** 20) {
    throw new BakeError(`${file.label} is over ${LIMITS.settingsMB} MB, which no settings need. Is it the right file?`)
  }
  return parseSettings(new TextDecoder().decode(await readFile(file.path)), file.label)
}
