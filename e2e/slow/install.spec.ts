import { execFile, execFileSync } from 'node:child_process'
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { PlaneGeometry } from 'three'
import { globSync } from 'tinyglobby'
import { serve } from '../../fixtures/static-site.ts'
import { noisyImage, slab } from '../../fixtures/worlds.ts'
import { createModel } from '../../scripts/art/model.ts'
import { followsChanges, start, stopServers } from '../support/child-servers.ts'
import { expect, statesOf, test, writeFiles } from '../support/test.ts'

test.afterEach(stopServers)

// Under `npm test`, these would point the child at this repository.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|config_(local_)?prefix)/i.test(name)),
)
const run = (cwd, program, ...args) => promisify(execFile)(program, args, { cwd, env })
const install = (cwd, ...args) => run(cwd, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...args)

async function expectSiteToOpen(world, folder, states) {
  const site = await serve(folder)
  expect(statesOf(await world.open(site))).toEqual(states)
  site.close()
}

test('an install from a git URL gives a working `npx seamwalk build`', async ({ world, scratch }) => {
  const [repository, folder] = [scratch(), scratch()]
  const names = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    encoding: 'utf8',
  })
  for (const name of names.split('\0').filter((each) => existsSync(each))) cpSync(name, join(repository, name))
  const git = (...args) =>
    run(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args)
  await git('init')
  await git('add', '.')
  await git('commit', '-m', 'All')

  await writeFiles(folder, { 'package.json': {}, 'zones/a.glb': slab() })
  await install(folder, `git+${pathToFileURL(repository)}`)
  await run(folder, 'npx', '--no', 'seamwalk', 'build', '--out', 'site')
  await expectSiteToOpen(world, join(folder, 'site'), { attached: ['a'] })
})

test('`npm pack` in a fresh clone installs what the build needs, and keeps its own output clean', async ({
  scratch,
}) => {
  // The real prepare script and npm, around a stand-in for tsx: the test above has the real build.
  const manifest = { name: 'clone', version: '1.0.0', type: 'module', files: ['dist'] }
  const folder = await writeFiles(scratch(), {
    'package.json': {
      ...manifest,
      scripts: { prepare: 'node scripts/prepare.js' },
      devDependencies: { tsx: 'file:tsx' },
    },
    'scripts/prepare.js': readFileSync('scripts/prepare.js'),
    'tsx/package.json': { name: 'tsx', version: '1.0.0', bin: 'cli.js' },
    'tsx/cli.js': "#!/usr/bin/env node\nrequire('fs').cpSync('src/a.json', 'dist/world.schema.json')",
    ...Object.fromEntries(['src', 'workers', 'examples', 'public'].map((name) => [`${name}/a.json`, {}])),
  })
  await install(folder, '--package-lock-only', '--ignore-scripts')
  // npm hands its flags down to the install.
  for (const flags of [[], ['--dry-run', '--omit=dev']]) {
    for (const name of ['node_modules', 'dist']) rmSync(join(folder, name), { recursive: true, force: true })
    const [{ files }] = JSON.parse((await run(folder, 'npm', 'pack', '--json', ...flags)).stdout)
    expect(files.map(({ path }) => path)).toContain('dist/world.schema.json')
  }
})

/** Installs the package into `folder` from a tarball, which is made in `packed`. */
async function installTarball(folder, packed) {
  // A copy with no scripts, since packing would rebuild the dist/ that other tests are using.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync('package.json', 'utf8'))
  for (const name of manifest.files) cpSync(name, join(packed, name), { recursive: true })
  await writeFiles(packed, { 'package.json': manifest })
  await install(folder, join(packed, (await run(packed, 'npm', 'pack', '--silent')).stdout.trim()))
}

test('an install brings no React or Rapier, and postprocessing can be installed beside it', async ({ scratch }) => {
  const folder = await writeFiles(scratch(), { 'package.json': {} })
  await installTarball(folder, scratch())
  await install(folder, '--strict-peer-deps', 'postprocessing')
  const has = (name) => existsSync(join(folder, 'node_modules', name))
  expect(['three', 'postprocessing', 'react', '@dimforge'].filter(has)).toEqual(['three', 'postprocessing'])
})

test("from the tarball: `build` works, and `init` sets up the README's example for `vite dev` and `vite build`", async ({
  page,
  world,
  scratch,
}) => {
  const folder = await writeFiles(scratch(), { 'package.json': {} })
  await installTarball(folder, scratch())
  await run(folder, 'npx', '--no', 'seamwalk', 'init')
  await run(folder, 'npx', '--no', 'seamwalk', 'build', '--out', 'site')
  await expectSiteToOpen(world, join(folder, 'site'), { attached: ['field'], ready: ['grove'] })

  await install(folder)
  // Before Vite has run, and so before it has written the zones' types.
  await run(folder, 'npx', '--no', 'tsc')
  expect(readFileSync('README.md', 'utf8')).toContain(readFileSync(join(folder, 'src/app.tsx'), 'utf8'))
  rmSync(join(folder, 'zones'), { recursive: true })
  await writeFiles(folder, { 'zones/a.glb': slab(), "zones/it's `b`.glb": slab(80) })
  await world.open(await start(['node_modules/vite/bin/vite.js', '--port', '0', '--host', '127.0.0.1'], folder))
  await followsChanges({ page, world }, folder)
  await page.goto('about:blank')
  stopServers()

  const ids =
    'import type { ZoneId } from "seamwalk/react"\nexport const good: ZoneId = "it\'s `b`"\n// @ts-expect-error\nexport const bad: ZoneId = "new/c"'
  await writeFiles(folder, { 'src/ids.ts': ids })
  await run(folder, 'npx', '--no', 'tsc')
  await run(folder, 'npx', '--no', 'vite', 'build', '--base', './', '--sourcemap')
  await expectSiteToOpen(world, join(folder, 'dist'), { attached: ['a'], ready: ["it's `b`"] })

  const modules = globSync('dist/assets/index-*.js.map', { cwd: folder, absolute: true }).flatMap(
    (path) => JSON.parse(readFileSync(path, 'utf8')).sources,
  )
  const matching = (pattern) => modules.filter((path) => pattern.test(path))
  expect(matching(/three\.core\.js$/)).toHaveLength(1)
  expect(matching(/rapier3d-compat/)).toHaveLength(1)
  expect(matching(/seamwalk\/dist\/streaming\//).length).toBeGreaterThan(5)
  expect(
    matching(/seamwalk\/dist\/(bake|tools|features\/inspector|match|testing)\/|colyseus|gltf-transform|\/zod\//),
  ).toEqual([])
})

test('the Next.js example builds from the tarball, and is walked in', async ({ world, scratch }) => {
  const folder = scratch()
  cpSync('examples/next', folder, { recursive: true })
  // A small JPEG is not streamed, so its zone is attached only if the bundler has found the decoder.
  const model = createModel()
  const floor = new PlaneGeometry(12, 12).rotateX(-Math.PI / 2)
  model.add('Mat', model.mesh(floor, model.material('#fff', await noisyImage(64, 1))), { at: [0, 0.02, 0] })
  await writeFiles(join(folder, 'zones'), { 'mat.glb': model })
  await installTarball(folder, scratch())
  await promisify(execFile)('npm', ['run', 'build'], { cwd: folder, env: { ...env, NEXT_TELEMETRY_DISABLED: '1' } })
  const site = await serve(join(folder, 'out'), '/')
  const { player, zones } = await world.open(site)
  expect([player.grounded, zones.mat.state]).toEqual([true, 'attached'])
  expect(await world.walkTo([5, 0, 0], 6)).toBe('arrived')
  site.close()
})
