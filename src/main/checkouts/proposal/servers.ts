// The development servers that Spinney knows, and how each is told its port.
import { shellVariable } from '../setup/index.ts'

export interface Server {
  /** Matches the start of its command. */
  command: RegExp
  /** What to add to that command. Empty if it reads the `PORT` variable. */
  portArguments: string
  defaultPort: number
  /** Files beside it in which `port: 1234` sets another. */
  config?: RegExp
}

export const OWN_PORT = shellVariable('SPINNEY_PORT')
const PORT_OPTION = `--port ${OWN_PORT}`
const VITE_CONFIG = /^vite\.config\.\w+$/

const SERVERS: Server[] = [
  // Without `strictPort` it would move on to the next port, which is another app's.
  {
    command: /^(vite(?! (build|preview|optimize))|vp dev|remix vite:dev|react-router dev)( |$)/,
    portArguments: `${PORT_OPTION} --strictPort`,
    defaultPort: 5173,
    config: VITE_CONFIG,
  },
  { command: /^next( dev| -|$)/, portArguments: PORT_OPTION, defaultPort: 3000 },
  {
    command: /^(nuxt|nuxi) dev/,
    portArguments: PORT_OPTION,
    defaultPort: 3000,
    config: /^nuxt\.config\.\w+$/,
  },
  { command: /^astro dev/, portArguments: PORT_OPTION, defaultPort: 4321, config: /^astro\.config\.\w+$/ },
  { command: /^ng (serve|dev)/, portArguments: PORT_OPTION, defaultPort: 4200, config: /^angular\.json$/ },
  {
    command: /^(webpack serve|webpack-dev-server|vue-cli-service serve|rspack (serve|dev))/,
    portArguments: PORT_OPTION,
    defaultPort: 8080,
    config: /^(webpack|vue|rspack)\.config\.\w+$/,
  },
  { command: /^(rsbuild( dev|$)|vinxi dev|docusaurus start)/, portArguments: PORT_OPTION, defaultPort: 3000 },
  { command: /^vitepress( dev|$)/, portArguments: PORT_OPTION, defaultPort: 5173 },
  { command: /^gatsby develop/, portArguments: PORT_OPTION, defaultPort: 8000 },
  { command: /^parcel(?! (build|watch))( |$)/, portArguments: PORT_OPTION, defaultPort: 1234 },
  { command: /^storybook dev/, portArguments: PORT_OPTION, defaultPort: 6006 },
  { command: /^wrangler (pages )?dev/, portArguments: PORT_OPTION, defaultPort: 8787 },
  { command: /^expo start/, portArguments: PORT_OPTION, defaultPort: 8081 },
  { command: /^(react-scripts|craco) start/, portArguments: '', defaultPort: 3000 },
  {
    command: /^(\S*manage\.py|django-admin) runserver( --\S+)*$/,
    portArguments: OWN_PORT,
    defaultPort: 8000,
  },
  { command: /^(uvicorn |fastapi (dev|run))/, portArguments: PORT_OPTION, defaultPort: 8000 },
  { command: /^flask( \S+)* run( |$)/, portArguments: PORT_OPTION, defaultPort: 5000 },
  { command: /^(bin\/)?rails s(erver)?( |$)/, portArguments: PORT_OPTION, defaultPort: 3000 },
]

/** What may stand before the program that matters. */
const PREFIX =
  /^(\w+=\S*|cross-env|env|exec|(dotenvx?|varlock|doppler|infisical|op)( \S+)*? --|npx|bunx|bun --bun|(npm|pnpm|bundle) exec( --no)?( --)?|(uv|poetry) run|\S*python[\d.]*( -m)?) +/

export function withoutPrefixes(command: string): string {
  return PREFIX.test(command) ? withoutPrefixes(command.replace(PREFIX, '')) : command
}

export function serverFor(command: string): Server | undefined {
  const bare = withoutPrefixes(command)
  return SERVERS.find((server) => server.command.test(bare))
}
