import { showViewer } from './viewer.tsx'

showViewer('world/')
