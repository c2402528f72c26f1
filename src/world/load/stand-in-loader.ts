import type { MaterialUse } from '../../format/extras.ts'
import { applyStandIns } from '../../render/model/stand-ins.ts'
import { freezeMatrices } from '../../render/scene/objects.ts'
import type { LodFader } from '../../streaming/view/lod-fader.ts'
import { withScope } from '../../tasks/dispose-scope.ts'
import type { PluginRunner } from '../plugins/plugin-runner.ts'
import type { AssetLoader } from './load.ts'
import type { ModelLoader } from './model-loader.ts'

/** Loads a blockout, a group or a skybox: something that is only drawn, and never moves. */
export function standInLoader(
  models: ModelLoader,
  fader: LodFader,
  plugins: Pick<PluginRunner, 'standIns'>,
): AssetLoader {
  return async (load) => {
    const { kind, id } = load.request
    const use: MaterialUse = { zone: kind === 'blockout' ? id : null, level: kind === 'sky' ? 'skybox' : 'blockout' }
    const model = await withScope(async (scratch) => {
      const built = await models.build(load, use, scratch)
      if (kind !== 'sky') await load.run(applyStandIns(built.model, plugins.standIns(), built.materials, load.scope))
      await models.warm(load, built)
      return built.model
    })
    model.root.isSkybox = kind === 'sky'
    freezeMatrices(model.root)
    const handle = models.handleOf(load, model)
    return {
      attach: () => fader.show(kind, id, handle),
      detach: () => fader.hide(kind, id, handle),
      release() {
        load.isReleased = true
        fader.whenFadedOut(kind, id, handle, load.free)
      },
    }
  }
}
