import { useState, type ReactNode } from 'react'
import type { Dossier } from '../../shared/methods/evidence.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { count } from '../../shared/text.ts'
import { EvidenceView, PagesView } from '../features/evidence/index.ts'
import { PullRequestPanel } from '../features/forge/index.ts'
import { AbsentMember, RepositoryTabs } from '../features/members/index.ts'
import { MemberVerdict, Story } from '../features/review-page/index.ts'
import { hasFiles, useShownMember } from '../features/worktrees/index.ts'
import { useHost } from '../host/queries.ts'
import { Changes } from './changes.tsx'
import { Segments } from './segments.tsx'

type View = 'evidence' | 'changes' | 'pages'

interface ReviewViewsProps {
  worktree: Worktree
  dossier: Dossier | undefined
  isReading: boolean
}

/** What the window shows side by side, one at a time. */
function Views({ worktree, dossier, isReading }: ReviewViewsProps): ReactNode {
  const { id: worktreeId, base } = worktree
  const [chosen, choose] = useState<View>('evidence')
  const [path, showPath] = useState<string>()
  const pages = dossier?.deep?.current ? dossier.deep.pages : []
  const view = chosen === 'pages' && pages.length === 0 ? 'evidence' : chosen
  return (
    <>
      <Segments<View>
        label="What to show"
        value={view}
        options={[
          { value: 'evidence', label: 'Evidence' },
          { value: 'changes', label: dossier ? count(dossier.changes.files, 'file') : 'Files' },
          ...(pages.length > 0 ? [{ value: 'pages', label: 'Pages' } as const] : []),
        ]}
        onChange={(next) => {
          choose(next)
          showPath(undefined)
        }}
      />
      {view === 'changes' ? (
        <Changes worktreeId={worktreeId} path={path} onShow={showPath} />
      ) : (
        <div key={view} tabIndex={0} className="min-h-0 flex-1 overflow-y-auto outline-none">
          {isReading && <p className="p-3.5 text-muted">Reading the evidence…</p>}
          {view === 'pages' && <PagesView worktreeId={worktreeId} base={base} pages={pages} />}
          {view === 'evidence' && dossier && (
            <>
              <Story worktree={worktree} agentId={dossier.agentId} />
              <EvidenceView
                worktree={worktree}
                dossier={dossier}
                onShowFile={(file) => {
                  showPath(file)
                  choose('changes')
                }}
                onShowPages={() => choose('pages')}
              />
              <PullRequestPanel worktree={worktree} />
            </>
          )}
        </div>
      )}
    </>
  )
}

function MemberViews({ member }: { member: Worktree }): ReactNode {
  const { data, isPending } = useHost('evidence.get', { worktreeId: member.id, only: true })
  return <Views worktree={member} dossier={data} isReading={isPending} />
}

export function ReviewViews(props: ReviewViewsProps): ReactNode {
  const { worktree } = props
  const { member, shown } = useShownMember(worktree)
  if (!member) return <Views {...props} />
  return (
    <>
      <RepositoryTabs worktree={worktree} noteOf={(each) => <MemberVerdict member={each} />} />
      {shown && hasFiles(shown) ? (
        <MemberViews key={shown.id} member={shown} />
      ) : (
        <AbsentMember worktree={worktree} member={member} />
      )}
    </>
  )
}
