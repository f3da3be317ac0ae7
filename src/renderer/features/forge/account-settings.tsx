import { useState, type ReactNode } from 'react'
import type { ForgeKind } from '../../../shared/methods/forge.ts'
import { here } from '../../host/client.ts'
import { HERE } from '../../host/places.ts'
import { useHost, useHostOn } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Field, PageBody, Section } from '../../ui/field.tsx'
import { Select } from '../../ui/select.tsx'
import { useWork } from '../../ui/use-work.ts'
import { useProject } from '../navigation/index.ts'

const KINDS: Record<ForgeKind, { label: string; needs: string }> = {
  github: {
    label: 'GitHub',
    needs:
      'A classic token with the repo scope, or a fine-grained one for contents, issues, pull requests and actions.',
  },
  gitea: {
    label: 'Gitea or Forgejo',
    needs: 'A token that reads users and issues, and writes repositories.',
  },
}

function AddAccount({ suggested }: { suggested: string }): ReactNode {
  const [typedUrl, setUrl] = useState<string>()
  const [chosenKind, setKind] = useState<ForgeKind>()
  const [token, setToken] = useState('')
  const work = useWork()
  const url = typedUrl ?? suggested
  const kind = chosenKind ?? (/github|\.ghe\.com/.test(url) ? 'github' : 'gitea')
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault()
        work.start(() => here.call('accounts.add', { url, kind, token }).then(() => setToken('')))
      }}
    >
      <Field label="Forge">
        <Select<ForgeKind>
          label="Kind of forge"
          value={kind}
          options={(['github', 'gitea'] as const).map((value) => ({ value, label: KINDS[value].label }))}
          onChange={setKind}
        />
        <input
          aria-label="Address"
          spellCheck={false}
          className="input w-64"
          value={url}
          onChange={({ target }) => setUrl(target.value)}
        />
      </Field>
      <Field label="Token" hint={KINDS[kind].needs}>
        <input
          aria-label="Token"
          type="password"
          autoComplete="off"
          className="input w-64"
          value={token}
          onChange={({ target }) => setToken(target.value)}
        />
      </Field>
      <FailureNote className="mt-3" failure={work.failure} />
      <Button type="submit" variant="primary" className="mt-3" busy={work.busy} disabled={!token.trim()}>
        Sign in
      </Button>
    </form>
  )
}

export function AccountSettings(): ReactNode {
  const project = useProject()
  const accounts = useHostOn(HERE, 'accounts.list', {}).data
  const repository = useHost('forge.status', project && !project.missing ? { projectId: project.id } : null)
    .data?.repository
  const work = useWork()
  const server = repository ? repository.url.slice(0, -repository.name.length - 1) : 'https://github.com'
  return (
    <PageBody title="Accounts" summary="For issues and pull requests. Git pushes with its own credentials.">
      {repository?.signedIn && accounts?.every(({ url }) => url !== server) && (
        <Field label={server} hint="Its token comes from the GitHub CLI or the environment." />
      )}
      {accounts?.map(({ url, kind, login }) => (
        <Field key={url} label={url} hint={`${KINDS[kind].label} · signed in as ${login}`}>
          <Button
            aria-label={`Sign out of ${url}`}
            onClick={() => work.start(() => here.call('accounts.remove', { url }))}
          >
            Sign out
          </Button>
        </Field>
      ))}
      <FailureNote className="mt-3" failure={work.failure} />
      <Section
        title="Add a token"
        hint="It is kept in the system keychain, and sent to this forge only. For GitHub, being signed in to its CLI is enough."
      >
        <AddAccount suggested={server} />
      </Section>
    </PageBody>
  )
}
