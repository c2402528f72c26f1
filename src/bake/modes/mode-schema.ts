import { z } from 'zod'
import type { Mode } from '../../match/rules/mode.ts'
import { MOST_PLAYERS } from '../../match/rules/rulebook.ts'
import { suggestion } from '../bake-error.ts'

const headcount = z.int().min(1).max(MOST_PLAYERS)
const seconds = z.number().min(0).optional()

const modeSchema = z
  .strictObject({
    title: z.string(),
    teams: z.union(
      [
        z.literal('each'),
        z.array(
          z.strictObject({
            name: z.string().min(1),
            goal: z.string(),
            colour: z
              .string()
              .regex(/^#([0-9a-f]{3}){1,2}$/i, 'expected a colour such as "#e8603c"')
              .optional(),
            sizes: z.record(z.string(), z.number()),
          }),
        ),
      ],
      { error: 'expected "each", or a list of { name, goal, sizes, colour }' },
    ),
    goal: z.string(),
    players: z.strictObject({ min: headcount.optional(), max: headcount.optional() }),
    distributor: z.string(),
    rounds: z.int().min(1),
    tieBreakers: z.int().min(0),
    bots: z.int().min(0).max(MOST_PLAYERS),
    seconds: z.strictObject({ intro: seconds, countdown: seconds, playing: seconds, finished: seconds }),
    topSpeed: z.number().positive().or(z.literal(Infinity)),
    spawns: z.array(
      z.strictObject({
        position: z.tuple([z.number(), z.number(), z.number()]),
        yaw: z.number().optional(),
        team: z.string().nullish(),
        priority: z.number().optional(),
        enemyRadius: z.number().min(0).optional(),
      }),
    ),
    world: z.string(),
    round: z.custom((value) => typeof value === 'function', 'expected a function'),
  } satisfies Record<keyof Mode, z.ZodType>)
  .partial()

/** What is wrong with the shape of a mode. It may be plain JavaScript, which no compiler has checked. */
export function flawsOf(mode: unknown): string[] {
  return (modeSchema.safeParse(mode).error?.issues ?? []).map((issue) => {
    const path = issue.path.join('.')
    if (issue.code !== 'unrecognized_keys') {
      return `${path && `"${path}": `}${issue.message.replace('Invalid input: ', '')}.`
    }
    const [key] = issue.keys
    return path
      ? `unknown key "${key}" in "${path}".`
      : `unknown key "${key}".${suggestion(key, Object.keys(modeSchema.shape))}`
  })
}
