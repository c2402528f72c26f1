// What a bake can hand to another thread.
export { bakeFile, listImages } from './bake-file.ts'
export { bakeGroup } from './blockout/bake-group.ts'
export { encodeImage } from './image/image-task.ts'
export { bakeSectors } from './navmesh/bake-sector.ts'
export { bakeSkies } from './sky/bake-sky.ts'
export { surveyFile } from './survey-file.ts'
