export { type V1Options, v1Routes } from './routes.ts'
