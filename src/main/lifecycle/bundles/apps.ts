// A task's apps are those of all its members. One is named `web`, or `api/web` where two members have that name.
import type { Contract } from '../../../shared/contract.ts'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import { appLabel, memberName, naming } from '../../../shared/members.ts'
import type { CallContext, Handlers } from '../../../shared/method.ts'
import type { AppStatus } from '../../../shared/methods/apps.ts'
import { listSome } from '../../../shared/text.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Setups } from '../../checkouts/setup/index.ts'
import { isPresentMember, type Worktrees } from '../../checkouts/worktrees/index.ts'
import { inEach } from './across.ts'

type Single = Pick<
  Handlers<Contract>,
  'apps.list' | 'apps.start' | 'apps.stop' | 'apps.restart' | 'apps.logs'
>
type Deps = { projects: Projects; worktrees: Worktrees; setups: Setups }
interface Request {
  worktreeId: string
  name?: string
  only?: boolean
}

export function appsAcrossMembers({ projects, worktrees, setups }: Deps, single: Single): Single {
  const isAlone = ({ worktreeId, only }: Request): boolean =>
    only === true || !worktrees.get(worktreeId).members

  async function listAll({ worktreeId }: Request, context: CallContext): Promise<AppStatus[]> {
    const members = worktrees.membersOf(worktrees.get(worktreeId)).filter(isPresentMember)
    const lists = members.map(async (each) => {
      const member = { worktreeId: each.id, projectId: each.projectId, name: memberName(each) }
      return (await single['apps.list']({ worktreeId: each.id }, context)).map((app) => ({ ...app, member }))
    })
    return (await Promise.all(lists)).flat()
  }

  /** The worktree's own app of that name comes first. One that nobody has is left to the worktree, to say so. */
  async function aimed<Asked extends Request>(request: Asked, context: CallContext): Promise<Asked> {
    if (isAlone(request)) return request
    const fitting = (await listAll(request, context)).filter(({ name, member }) =>
      [name, `${member?.name}/${name}`].includes(request.name ?? ''),
    )
    const own = fitting.find(({ member }) => member?.worktreeId === request.worktreeId)
    if (!own && fitting.length > 1)
      throw new SpinneyError(
        'app-not-found',
        `Several repositories have an app named ${request.name}.`,
        `Choose from ${listSome(
          fitting.map(({ name, member }) => `${member?.name}/${name}`),
          10,
        )}.`,
      )
    const app = own ?? fitting[0]
    return app?.member ? { ...request, worktreeId: app.member.worktreeId, name: app.name } : request
  }

  function forAll<Asked extends Request>(
    done: string,
    act: (request: Asked, context: CallContext) => AppStatus[] | Promise<AppStatus[]>,
  ): (request: Asked, context: CallContext) => Promise<AppStatus[]> {
    return async (request, context) => {
      if (isAlone(request)) return act(request, context)
      const owners = new Set((await listAll(request, context)).map(({ member }) => member?.worktreeId ?? ''))
      if (request.name !== undefined || owners.size === 0) await act(await aimed(request, context), context)
      else {
        // In the order in which they land, since a page may want its API at once.
        const members = [...owners].map((id) => worktrees.get(id))
        await inEach(members, done, async ({ id }) => {
          try {
            await act({ ...request, worktreeId: id }, context)
          } catch (error) {
            // All of its apps start only on request.
            if (!hasCode(error, 'no-apps')) throw error
          }
        })
      }
      return listAll(request, context)
    }
  }

  /** A broken setup lists no apps, so its member would be passed over without a word. */
  function starting<Asked extends Request>(
    done: string,
    act: (request: Asked, context: CallContext) => AppStatus[] | Promise<AppStatus[]>,
  ): (request: Asked, context: CallContext) => Promise<AppStatus[]> {
    return async (request, context) => {
      const isNamed = (app: AppStatus): boolean => [app.name, appLabel(app)].includes(request.name ?? '')
      if (!isAlone(request) && !(await listAll(request, context)).some(isNamed)) {
        for (const member of worktrees.membersOf(worktrees.get(request.worktreeId)).filter(isPresentMember))
          await naming(memberName(member), () => setups.load(projects.get(member.projectId)))
      }
      return forAll(done, act)(request, context)
    }
  }

  return {
    'apps.list': (request, context) =>
      isAlone(request) ? single['apps.list'](request, context) : listAll(request, context),
    'apps.start': starting('Started', single['apps.start']),
    'apps.stop': forAll('Stopped', single['apps.stop']),
    'apps.restart': starting('Restarted', single['apps.restart']),
    'apps.logs': async (request, context) => single['apps.logs'](await aimed(request, context), context),
  }
}
