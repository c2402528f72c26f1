import { preloadBackend, preloadWorld } from 'seamwalk/preload'
import { RENDERER } from '../chosen-renderer.ts'

const query = new URLSearchParams(location.search)
preloadWorld('world/', { start: !query.get('zone') && !query.get('at') })
preloadBackend(RENDERER)
