// 3d-tiles-renderer on the same files. It has no colliders, so its camera glides.
import { useFrame } from '@react-three/fiber'
import { TilesRenderer } from '3d-tiles-renderer'
import type { ReactNode } from 'react'
import { announce } from './layout.ts'
import { show } from './shell.tsx'
import { createStroll, follow } from './stroll.ts'

const stroll = createStroll()
const tiles = new TilesRenderer('source/tileset.json')
tiles.group.rotation.x = -Math.PI / 2
// Room for three zones, as the others keep.
tiles.lruCache.minBytesSize = 200 * 2 ** 20
tiles.lruCache.maxBytesSize = 500 * 2 ** 20
let x = 0

async function settled(): Promise<void> {
  for (let calm = 0; calm < 10; calm = tiles.loadProgress === 1 ? calm + 1 : 0) await new Promise(requestAnimationFrame)
}

function Tiles(): ReactNode {
  useFrame(({ camera, gl }, seconds) => {
    x += stroll.step(x, seconds)
    follow(camera, x, 0.3)
    camera.updateMatrixWorld()
    tiles.setCamera(camera)
    tiles.setResolutionFromRenderer(camera, gl)
    tiles.update()
    if (tiles.group.children.length > 0) announce({ walkTo: stroll.walkTo, settled })
  })
  return <primitive object={tiles.group} />
}

show(<Tiles />)
