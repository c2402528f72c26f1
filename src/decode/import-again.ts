import { retryUrlOf } from '../format/urls.ts'

/**
 * For the `catch` of a dynamic import. Older Chrome never fetches a module again that has failed once. Its error has the
 * URL, which only the bundler knew.
 */
export async function importUnderNewUrl<Module>(error: Error): Promise<Module> {
  const url = /dynamically imported module: (http\S+)$/.exec(error.message)?.[1]
  if (!url) throw error
  return import(/* @vite-ignore */ /* webpackIgnore: true */ retryUrlOf(url, Math.random()))
}
