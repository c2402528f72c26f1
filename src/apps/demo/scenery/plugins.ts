import type { Plugin } from 'seamwalk/three'
import { aboveWater } from './above-water.ts'
import { wind } from './wind.ts'

export const SCENERY_PLUGINS: Plugin[] = [wind(), aboveWater()]
