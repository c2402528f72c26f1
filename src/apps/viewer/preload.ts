import { preloadWorld } from 'seamwalk/preload'

const query = new URLSearchParams(location.search)
preloadWorld('world/', { start: !query.get('zone') && !query.get('at') })
