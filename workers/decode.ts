import { expose } from 'comlink'
import { createDecodeService } from '../src/decode/service.ts'

expose(createDecodeService())
