export { cardPath, extensionUri, rpcPath } from './card.ts'
export { type V1Options, v1Routes } from './routes.ts'
