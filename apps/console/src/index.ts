export { type ConsoleOptions, type RunningConsole, serveConsole } from './server.ts'
