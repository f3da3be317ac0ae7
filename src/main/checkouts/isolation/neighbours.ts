// A project's files name another repository's main checkout: its API's port, say. In a task that has that
// repository too, they must name the task's own.
import { join } from 'node:path'
import type { Git } from '../../platform/git/index.ts'
import { memberPathVariable, memberPortVariable, type Setup } from '../setup/index.ts'
import type { Neighbour, Place } from './addresses.ts'
import type { DotenvValues } from './dotenv-writer.ts'
import { listDotenvFiles, LOCAL_ADDRESS, readAllValues } from './sharing.ts'

export interface NeighbourApp {
  neighbour: Neighbour
  app: string
}

/** The neighbours' apps, by the port that each has in its main checkout. A port that two apps claim is left out. */
export function appsByMainPort({ setup, neighbours }: Place): Map<number, NeighbourApp> {
  const claims = neighbours.flatMap((neighbour) =>
    neighbour.setup.run.flatMap(({ name: app, port, usualPort, portless }, index) => {
      const inMain = usualPort ?? (neighbour.mainWindow && neighbour.mainWindow.first + index)
      return inMain && !port && !portless ? [[inMain, { neighbour, app }] as const] : []
    }),
  )
  const claimed = [...claims.map(([port]) => port), ...setup.run.map(({ usualPort }) => usualPort)]
  return new Map(claims.filter(([port]) => claimed.indexOf(port) === claimed.lastIndexOf(port)))
}

function pointedAtNeighbours(place: Place, name: string, value: string): string {
  const apps = appsByMainPort(place)
  function variableFor(port: string): string | undefined {
    const found = apps.get(Number(port))
    return found && `\${${memberPortVariable(found.neighbour.name, found.app)}}`
  }
  if (/_PORT$/.test(name)) return variableFor(value) ?? value
  let pointed = value.replace(
    LOCAL_ADDRESS,
    (_address, host: string, port: string) => `${host}:${variableFor(port) ?? port}`,
  )
  for (const { name: member, project } of place.neighbours) {
    const variable = `\${${memberPathVariable(member)}}`
    if (pointed === project.path) pointed = variable
    else pointed = pointed.replaceAll(join(project.path, '/'), () => join(variable, '/'))
  }
  return pointed
}

/** The setup, with a value of the task's own wherever the project names a neighbour. */
export async function withNeighbours(git: Git, place: Place): Promise<Setup> {
  const { project, setup, neighbours } = place
  if (neighbours.length === 0) return setup
  const files = await readAllValues(project.path, await listDotenvFiles(git, project.path))
  const dotenv = structuredClone(setup.dotenv)
  for (const file of new Set([...files.keys(), ...Object.keys(dotenv)])) {
    for (const [name, value] of new Map([
      ...(files.get(file) ?? []),
      ...Object.entries(dotenv[file] ?? {}),
    ])) {
      const pointed = pointedAtNeighbours(place, name, value)
      if (pointed !== value) (dotenv[file] ??= {})[name] = pointed
    }
  }
  const env = Object.entries(setup.env).map(([name, value]) => [
    name,
    pointedAtNeighbours(place, name, value),
  ])
  return { ...setup, dotenv, env: Object.fromEntries(env) as Setup['env'] }
}

/** A sentence for each local web address in these files that leads to nothing of the task's. */
export function strayAddresses(place: Place, files: DotenvValues): string[] {
  if (place.neighbours.length === 0) return []
  const isInTask = (port: number): boolean =>
    [place, ...place.neighbours].some(
      ({ window, setup }) =>
        (port >= window.first && port < window.first + window.count) ||
        setup.run.some((app) => app.port === port),
    )
  const isOwn = (port: number): boolean => place.setup.run.some(({ usualPort }) => usualPort === port)
  return [...files].flatMap(([file, values]) =>
    [...values].flatMap(([variable, value]) => {
      const ports = /^(https?|wss?):/.test(value) ? [...value.matchAll(LOCAL_ADDRESS)] : []
      const port = ports.map(([, , each]) => Number(each)).find((each) => !isInTask(each) && !isOwn(each))
      return port
        ? `${variable} in ${file} names port ${port}, which is outside this task. If another repository’s app is meant, make that its usual port in its setup.`
        : []
    }),
  )
}

/** The neighbours that a value of the setup leads to. */
export function neighboursNamed({ neighbours }: Place, template: string): string[] {
  const variablesOf = ({ name, setup }: Neighbour): string[] => [
    memberPathVariable(name),
    ...setup.run.map((app) => memberPortVariable(name, app.name)),
  ]
  return neighbours
    .filter((neighbour) => variablesOf(neighbour).some((variable) => template.includes(`\${${variable}}`)))
    .map(({ name }) => name)
}

/** `wanted`, and the main checkout's value wherever one still names a member that has left the task. */
export async function withoutDeparted(
  git: Git,
  { project, worktree, setup }: Place,
  wanted: DotenvValues,
  namesDeparted: (file: string, name: string, value: string) => boolean,
): Promise<DotenvValues> {
  if (!worktree.members) return wanted
  const files = [...new Set([...(await listDotenvFiles(git, project.path)), ...Object.keys(setup.dotenv)])]
  const [own, inMain] = await Promise.all([
    readAllValues(worktree.path, files),
    readAllValues(project.path, files),
  ])
  const all = structuredClone(wanted)
  for (const [file, values] of own) {
    for (const [name, value] of values) {
      if (wanted.get(file)?.has(name) || !namesDeparted(file, name, value)) continue
      all.set(file, (all.get(file) ?? new Map<string, string>()).set(name, inMain.get(file)?.get(name) ?? ''))
    }
  }
  return all
}
