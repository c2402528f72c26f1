import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { Document, NodeIO } from '@gltf-transform/core'
import { CylinderGeometry } from 'three'
import { BakeError } from '../../bake/bake-error.ts'
import { bakeWorld } from '../../bake/bake-world.ts'
import { writeOutput } from '../../bake/write-file.ts'
import type { Start } from '../../format/manifest.ts'
import { LOBBY } from '../../match/rules/lobby.ts'
import { fold } from '../../match/rules/rulebook.ts'
import { createProgress } from '../progress-bar.ts'

const FOLDER = 'modes'

const modeText = (name: string): string => `import { defineMode } from 'seamwalk/game'

export default defineMode({
  title: '${name}',
  teams: 'each',
  goal: 'Be the first to reach the post.',
  bots: 2,
  seconds: { playing: 60 },
  round(round) {
    const goal = round.area('Goal')
    goal.onEnter((player) => {
      round.score(player, 1)
      round.end(player)
    })
    return {
      marker: () => goal.foot,
      steer: () => ({ to: goal.foot, speed: 2 }),
    }
  },
})
`

const LOBBY_TEXT = `import { defineMode, lobby } from 'seamwalk/game'

// In lobby.glb, a trigger that is named after a mode starts it: race-trigger starts modes/race.ts.
export default defineMode({ ...lobby, title: 'Lobby' })
`

/** A row of spawn points at `start`, and ahead of them a post in a trigger. */
function modeSceneAt({ position, yaw }: Pick<Start, 'position' | 'yaw'>): Promise<Uint8Array> {
  const document = new Document()
  const buffer = document.createBuffer()
  const root = document
    .createNode('Course')
    .setTranslation(position)
    .setRotation([0, Math.sin(yaw / 2), 0, Math.cos(yaw / 2)])
  document.createScene().addChild(root)
  const shape = new CylinderGeometry(0.25, 0.25, 4).toNonIndexed().attributes.position
    .array as Float32Array<ArrayBuffer>
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', document.createAccessor().setBuffer(buffer).setType('VEC3').setArray(shape))
    .setMaterial(document.createMaterial('Post').setBaseColorFactor([0.9, 0.2, 0.05, 1]).setMetallicFactor(0))
  root.addChild(
    document
      .createNode('Post-nocol')
      .setTranslation([0, 1, -10])
      .setMesh(document.createMesh().addPrimitive(primitive)),
  )
  root.addChild(document.createNode('Goal-trigger').setTranslation([0, 1, -10]).setScale([1, 4, 1]))
  for (const [i, x] of [-2.25, -0.75, 0.75, 2.25].entries()) {
    root.addChild(document.createNode(`Start-spawn.00${i + 1}`).setTranslation([x, 0, 0]))
  }
  return new NodeIO().writeBinary(document)
}

export async function newMode(name: string): Promise<void> {
  const taken =
    existsSync(FOLDER) && readdirSync(FOLDER).find((file) => fold(file.replace(/\.[^.]+$/, '')) === fold(name))
  if (taken) throw new BakeError(`${join(FOLDER, taken)} is already there. Choose another name, or remove it.`)
  // A world that does not bake has no start to build at, and `dev` will say why.
  const world = await bakeWorld({ source: 'zones', tolerant: true, onProgress: createProgress() }).catch(() => null)
  const script = join(FOLDER, `${name}.ts`)
  const modeScene = join(FOLDER, `${name}.glb`)
  const scene = await modeSceneAt(world?.manifest.start ?? { position: [0, 0, 0], yaw: 0 })
  const advice = 'Fix that, or choose another name.'
  writeOutput({ path: modeScene, advice }, scene)
  writeOutput({ path: script, advice }, fold(name) === LOBBY ? LOBBY_TEXT : modeText(name))
  console.log(`Wrote ${script} and ${modeScene}. Run \`seamwalk dev\` to play it.`)
}
