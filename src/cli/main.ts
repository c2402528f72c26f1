import { createRequire } from 'node:module'
import { Command, CommanderError, InvalidArgumentError } from 'commander'
import { BakeError } from '../bake/bake-error.ts'

const { version }: { version: string } = createRequire(import.meta.url)('../../package.json')

function asPort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError('A port is a number from 0 to 65535.')
  return Number(text)
}

function asPositive(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text)))) throw new InvalidArgumentError('Give a number above 0.')
  return Number(text)
}

const program = new Command('seamwalk')
  .description('Walk through a folder of glTF files as one world.')
  .version(version)
  .showHelpAfterError('Run `seamwalk --help` for the commands.')
  .exitOverride()

const verb = (name: string, description: string): Command =>
  program
    .command(name)
    .description(description)
    .argument('[src]', 'a folder of .glb and .gltf files, or one such file', 'zones')
    .option('--cache <dir>', 'where baked files are kept between runs (default: node_modules/.cache/seamwalk)')

// Verbs are imported on demand, so that help and wrong calls answer at once.
verb('dev', 'serve the viewer on this machine, and follow file changes')
  .option('--port <n>', 'the port to serve on (default: 4180, or any that is free)', asPort)
  .action(async (source, options) => (await import('./dev.ts')).dev(source, options))
verb('build', 'write the viewer and the baked world as a static site')
  .requiredOption('--out <dir>', 'the folder to write')
  .action(async (source, options) => (await import('./build.ts')).build(source, options))
verb('bake', 'write the baked world alone')
  .requiredOption('--out <dir>', 'the folder to write')
  .option('--json', 'print the zones as JSON')
  .action(async (source, options) => (await import('./bake.ts')).bake(source, options))
verb('check', 'audit the world for whatever would show a seam')
  .option('--json', 'print the findings as JSON')
  .option('--mbps <n>', "the speed of the player's line, in Mbit/s", asPositive, 20)
  .option('--speed <n>', 'the speed of the player, in m/s', asPositive, 6)
  .option('--report <file>', 'also write a page with a map of the zones, the findings and the costs')
  .action(async (source, options) => (await import('./check.ts')).check(source, options))
program
  .command('init')
  .description('set up a Vite app that streams zones/')
  .argument('[dir]', 'the folder of the app', '.')
  .action(async (folder) => (await import('./init.ts')).init(folder))

try {
  await program.parseAsync()
} catch (error) {
  const isSystemError = error instanceof Error && 'syscall' in error
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2
  else if (error instanceof BakeError || isSystemError) {
    console.error(error.message)
    process.exitCode = 1
  } else throw error
}
