import t from 'tap'
import { conformance } from './conformance.ts'

await t.test('HTTP', t => conformance(t, 'https'))
await t.test('gRPC', t => conformance(t, 'grpc', { grpc: { port: 0 } }))
