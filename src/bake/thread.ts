// What a bake can hand to another thread.
export { bakeFile, surveyFile } from './bake-file.ts'
export { bakeSkies } from './sky/bake-sky.ts'
