export { navigation } from '../features/navigation/navigation.ts'
export * from '../navigation/index.ts'
export type { GoToOptions, Navigation, SavedAgentOptions } from '../world/api/navigation.ts'
