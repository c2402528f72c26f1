import { preloadWorld } from 'seamwalk/preload'

preloadWorld('world/', { start: !new URLSearchParams(location.search).get('zone') })
