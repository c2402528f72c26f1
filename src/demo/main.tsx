import world from 'virtual:seamwalk'
import { showViewer } from '../viewer/viewer.tsx'

showViewer(world)
