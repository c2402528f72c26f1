import { createRequire } from 'node:module'
import { Command, CommanderError, InvalidArgumentError } from 'commander'
import { BakeError } from '../../bake/bake-error.ts'
import { printableLines } from '../../bake/printable.ts'
import { MOST_PLAYERS } from '../../match/rules/rulebook.ts'

const { version }: { version: string } = createRequire(import.meta.url)('../../../package.json')

function asPort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError('A port is a number from 0 to 65535.')
  return Number(text)
}

function asPositive(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text)))) throw new InvalidArgumentError('Give a number above 0.')
  return Number(text)
}

function asPlayers(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MOST_PLAYERS) return Number(text)
  throw new InvalidArgumentError(`A room holds 1 to ${MOST_PLAYERS}.`)
}

function asModeName(text: string): string {
  if (/^[\p{L}\p{N}]([\p{L}\p{M}\p{N} _-]{0,62}[\p{L}\p{M}\p{N}])?$/u.test(text)) return text.normalize()
  throw new InvalidArgumentError(
    'A name is up to 64 letters and digits, with spaces, hyphens or underscores between them.',
  )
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
    .option('--modes <dir>', 'the folder of game modes (default: modes, beside a source that is called zones)')
    .option('--cache <dir>', 'where baked files are kept between runs (default: node_modules/.cache/seamwalk)')

// Verbs are imported on demand, so that help and wrong calls answer at once.
verb('dev', 'serve the viewer on this machine, and follow file changes')
  .option('--port <n>', 'the port to serve on (default: 4180, or any that is free)', asPort)
  .action(async (source, options) => (await import('./dev.ts')).dev(source, options))
verb('build', 'write the viewer and the baked world as a static site')
  .requiredOption('--out <dir>', 'the folder to write')
  .option('--offline', 'add a service worker, so that what was visited opens with no network')
  .action(async (source, options) => console.log(await (await import('./build.ts')).build(source, options)))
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
verb('serve', 'run the match server for the modes in modes/; src may also be a baked world')
  .option('--port <n>', 'the port to listen on', asPort, 2567)
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .option('--deadline <seconds>', 'how long a match waits for slow players', asPositive, 30)
  .option('--players <n>', 'the most people in a room', asPlayers, 8)
  .option('--trust-proxy <addresses>', 'the IP addresses or subnets of your proxies, with commas', (text) =>
    text.split(','),
  )
  .option('--redis <url>', 'share rooms with other processes through this Redis')
  .option(
    '--public-address <host:port>',
    'with --redis, where players reach this very process (default: host and port)',
  )
  .action(async (source, options) => (await import('./serve.ts')).serve(source, options))
program
  .command('new')
  .description('write the files of something new')
  .command('mode')
  .description('write modes/<name>.ts and its scene, modes/<name>.glb')
  .argument('<name>', 'letters, digits, spaces, hyphens and underscores', asModeName)
  .action(async (name) => (await import('./new-mode.ts')).newMode(name))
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
    console.error(printableLines(error.message))
    process.exitCode = 1
  } else throw error
}
