import { useState, type ReactNode } from 'react'
import { hasCode } from '../../../shared/errors.ts'
import { isNews, isSpinneysRequest } from '../../../shared/kinds.ts'
import type { InboxItem } from '../../../shared/methods/inbox.ts'
import { revealed } from '../../../shared/text.ts'
import { call, on } from '../../host/client.ts'
import { machineOf } from '../../host/places.ts'
import { boardKey, useView } from '../../host/views.ts'
import { Button } from '../../ui/button.tsx'
import { attempt, toast } from '../../ui/toast.ts'
import { Checkbox } from '../../ui/toggles.tsx'
import type { Work } from '../../ui/use-work.ts'
import { MaybeSent, sendToAgent, useSending, whileSending } from '../agents/index.ts'

const REFUSALS = ['deny', 'no']

function approves(item: InboxItem, choice: string): boolean {
  const asksForLeave = item.kind === 'permission' || item.kind === 'plan' || isSpinneysRequest(item)
  return asksForLeave ? !REFUSALS.includes(choice) : item.kind === 'group' && choice === 'run'
}

interface WordsProps {
  label: string
  placeholder: string
  value: string
  disabled?: boolean
  onChange: (words: string) => void
  onEnter: () => void
}

function Words({ label, onChange, onEnter, ...rest }: WordsProps): ReactNode {
  return (
    <input
      aria-label={label}
      enterKeyHint="send"
      className="input min-w-40 flex-1 disabled:opacity-55 phone:basis-full"
      onChange={({ target }) => onChange(target.value)}
      onKeyDown={({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && onEnter()}
      {...rest}
    />
  )
}

/** A message to an agent whose turn is over. */
export function Reply({ item, agentId }: { item: InboxItem; agentId: string }): ReactNode {
  const { worktreeId } = item
  // The draft outlives the item, which goes as soon as its agent is looked at or woken.
  const key = boardKey(worktreeId, 'reply', agentId)
  const [text, setText] = useView(key)
  const sending = useSending(worktreeId, 'your reply')
  const send = (): Promise<void> =>
    sendToAgent(worktreeId, 'your reply', async () => {
      const delivery = await call('agents.send', { worktreeId, agentId, text, lasting: true })
      setText('')
      return delivery
    })
  return (
    <>
      <MaybeSent textKey={key} className="w-full" />
      <Words
        label="Reply"
        placeholder="Reply, then Enter"
        value={text}
        disabled={sending}
        onChange={setText}
        onEnter={() => text.trim() && attempt(() => whileSending(key, send))}
      />
    </>
  )
}

interface AnswersProps {
  item: InboxItem
  work: Work
  /** Some of its detail is out of sight. */
  unseen: boolean
}

export function Answers({ item, work, unseen }: AnswersProps): ReactNode {
  const { id, choices, freeText, multiple, kind } = item
  const [words, setWords] = useView(boardKey(item.worktreeId, 'answer', id))
  const [ticked, setTicked] = useState<string[]>([])
  async function send(choice: string, more: string[]): Promise<void> {
    try {
      await on(machineOf(item)).call('inbox.answer', { id, choice, more })
      setWords('')
    } catch (error) {
      if (!hasCode(error, 'item-not-found')) throw error
      // The item is about to go, and an error on it would go too.
      toast(
        'Your answer was not used',
        `“${item.title}” had been answered elsewhere, or withdrawn.`,
        undefined,
        true,
      )
    }
  }
  const answer = (choice: string, more: string[] = []): void => work.start(() => send(choice, more))
  const [first, ...more] = [
    ...choices.map((each) => each.id).filter((each) => ticked.includes(each)),
    words.trim(),
  ].filter(Boolean)
  const leads = !isNews(item) && kind !== 'question'
  return (
    <>
      {choices.map((choice, index) => {
        const label = revealed(choice.label)
        const mustRead = unseen && approves(item, choice.id)
        return multiple ? (
          <span key={choice.id} className="mr-2 flex phone:w-full">
            <Checkbox
              label={label}
              checked={ticked.includes(choice.id)}
              onChange={(on) =>
                setTicked(on ? [...ticked, choice.id] : ticked.filter((each) => each !== choice.id))
              }
            />
          </span>
        ) : (
          <Button
            key={choice.id}
            variant={index === 0 && leads ? 'primary' : 'plain'}
            className="max-w-full phone:h-auto! phone:min-h-11 phone:grow phone:basis-2/5 phone:py-2"
            title={mustRead ? 'Show the rest first' : undefined}
            disabled={work.busy || mustRead}
            onClick={() => answer(choice.id)}
          >
            <span className="truncate phone:whitespace-normal phone:wrap-anywhere">{label}</span>
          </Button>
        )
      })}
      {freeText && (
        <Words
          label="Your own answer"
          placeholder={
            kind === 'plan'
              ? 'Or say what to change'
              : multiple
                ? 'Something else'
                : 'Your own answer, then Enter'
          }
          value={words}
          onChange={setWords}
          onEnter={() => first && answer(first, more)}
        />
      )}
      {multiple && (
        <Button variant="primary" disabled={work.busy || !first} onClick={() => first && answer(first, more)}>
          Answer
        </Button>
      )}
    </>
  )
}
