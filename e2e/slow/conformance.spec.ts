import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { unzipSync } from 'node:zlib'
import { validateBytes } from 'gltf-validator'
import { globSync } from 'tinyglobby'
import { bakeWorld } from '../../dist/bake/bake-world.js'
import { outputOf, publish } from '../../dist/bake/publish.js'
import { difference } from '../support/pictures.ts'
import { CORPUS, expect, test } from '../support/test.ts'

test.skip(!CORPUS, 'needs SEAMWALK_CORPUS')
test.use({ viewport: { width: 256, height: 256 } })

const decode = (base64) => Buffer.from(base64, 'base64')

test('every conformance model looks as it does through GLTFLoader', async ({ page, app, scratch, renderer }) => {
  const models = globSync(['conformance/**/*.{glb,gltf}', 'kits/kaykit-adventurers/*.glb'], { cwd: CORPUS }).sort()
  expect(models.length).toBeGreaterThan(60)
  symlinkSync(CORPUS, join(app.folder, 'corpus'))
  await page.goto(`${app.url}?renderer=${renderer}`)
  const cache = scratch()
  let worst = 0

  for (const [index, model] of models.entries()) {
    const world = await bakeWorld({ source: join(CORPUS, model), cache })
    await publish(outputOf(world), join(app.folder, `model-${index}`))
    const baked = world.files.filter((name) => name.endsWith('.glbz'))
    expect(baked.length).toBeGreaterThan(0)
    for (const file of baked) {
      const externalResourceFunction = async (name) => readFileSync(join(world.store, name))
      const { issues } = await validateBytes(new Uint8Array(unzipSync(readFileSync(join(world.store, file)))), {
        externalResourceFunction,
      })
      // The source of ClearCoatTest lacks the tangent space too.
      const errors = issues.messages.filter(
        ({ severity, code }) => severity === 0 && code !== 'MESH_PRIMITIVE_NO_TANGENT_SPACE',
      )
      expect.soft(errors, `${model} bakes to valid glTF`).toEqual([])
    }

    const [{ id }] = world.zones
    await page.evaluate(() => window.show({}))
    await page.waitForFunction(() => window.app.three && !window.app.world)
    await page.evaluate((props) => window.show(props), {
      source: `model-${index}`,
      watch: [id],
      autoplay: false,
      stream: false,
    })
    await page.waitForFunction((id) => window.app.world?.store.getState().ready && window.app.mounted[id], id)
    await page.evaluate(() => window.app.world.settled())
    const url = `corpus/${model.split('/').map(encodeURIComponent).join('/')}`
    const { still, moving, empty, names } = await page.evaluate(
      ([id, url]) => {
        window.probe.paints = true
        return window.app.compareWithGltfLoader(id, url).finally(() => Object.assign(window.probe, { paints: false }))
      },
      [id, url],
    )

    expect.soft(names.ours, `${model} keeps its names`).toEqual(expect.arrayContaining(names.theirs))
    const drawn = await Promise.all(still.map(({ ours }) => difference(decode(ours), decode(empty))))
    expect.soft(Math.max(...drawn), `${model} draws`).toBeGreaterThan(0)
    if (moving.length > 0)
      expect
        .soft(
          moving.some(({ ours }) => ours !== still[0].ours),
          `${model} moves`,
        )
        .toBe(true)
    // WebGPURenderer draws no `LineLoop`, which GLTFLoader makes of these.
    if (renderer === 'webgpu' && /Mesh_PrimitiveMode_0[29]/.test(model)) continue
    // GLTFLoader no longer reads specular-glossiness.
    if (readFileSync(join(CORPUS, model)).includes('KHR_materials_pbrSpecularGlossiness')) continue
    for (const { ours, theirs } of [...still, ...moving]) {
      const share = await difference(decode(ours), decode(theirs))
      worst = Math.max(worst, share)
      expect.soft(share, model).toBeLessThan(0.01)
    }
  }
  console.log(`${models.length} models; the worst differs in ${(worst * 100).toFixed(2)}% of pixels`)
})
