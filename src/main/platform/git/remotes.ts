import type { Git } from './runner.ts'

export interface Remotes {
  /** Each remote's address as it is written in the config. */
  urls: Map<string, string>
  /** Where branches go. */
  push: string | null
  /** Where issues and pull requests live: the one that was chosen, else `upstream`, of which `origin` is a fork. */
  forge: string | null
  /** `owner/name` on that remote's server, if `gh repo set-default` chose a repository that has no remote. */
  forgeRepository: string | null
}

export async function readRemotes(git: Git, cwd: string): Promise<Remotes> {
  const pattern = '^(remote\\..*\\.(url|gh-resolved)|remote\\.pushdefault|spinney\\.forgeremote)$'
  const entries = (await git.fields(cwd, ['config', '-z', '--get-regexp', pattern], { expect: [1] })).map(
    (entry) => entry.split('\n', 2) as [string, string],
  )
  const config = new Map(entries)
  const urls = new Map<string, string>()
  for (const [key, url] of entries) {
    const name = /^remote\.(.+)\.url$/.exec(key)?.[1]
    if (name && !urls.has(name)) urls.set(name, url)
  }
  const firstOf = (...names: (string | undefined)[]): string | null =>
    [...names, ...urls.keys()].find((name) => name !== undefined && urls.has(name)) ?? null
  const ghChoiceOn = (name: string): string => config.get(`remote.${name}.gh-resolved`) ?? ''
  const chosenInGh = [...urls.keys()].find(ghChoiceOn)
  const forge = firstOf(config.get('spinney.forgeremote'), chosenInGh, 'upstream', 'origin')
  const followsGh = forge !== null && forge !== config.get('spinney.forgeremote')
  return {
    urls,
    push: firstOf(config.get('remote.pushdefault'), 'origin'),
    forge,
    forgeRepository:
      (followsGh && /(?<=^|\/)\w[\w.-]*\/(?!\.+$)[\w.-]+$/.exec(ghChoiceOn(forge))?.[0]) || null,
  }
}
