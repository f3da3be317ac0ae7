import type { ReactNode } from 'react'
import type { Settings } from '../../../shared/methods/settings.ts'
import { count } from '../../../shared/text.ts'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Field } from '../../ui/field.tsx'
import { Select } from '../../ui/select.tsx'
import { attempt } from '../../ui/toast.ts'
import { Switch } from '../../ui/toggles.tsx'
import { useWork } from '../../ui/use-work.ts'
import { useSetting } from './use-settings.ts'

interface SettingProps<Value> {
  name: { [Name in keyof Settings]: Settings[Name] extends Value ? Name : never }[keyof Settings]
  label: string
  hint: string
}

export function SwitchSetting({ name, label, hint }: SettingProps<boolean>): ReactNode {
  const [checked, update] = useSetting(name)
  if (checked === undefined) return null
  return (
    <Field label={label} hint={hint}>
      <Switch label={label} checked={checked} onChange={(on) => attempt(() => update(on))} />
    </Field>
  )
}

/** Saves on Enter, and when the focus leaves. */
export function TextSetting({
  name,
  label,
  hint,
  placeholder,
}: SettingProps<string> & { placeholder: string }): ReactNode {
  const [value, update] = useSetting(name)
  const work = useWork()
  if (value === undefined) return null
  return (
    <>
      <Field label={label} hint={hint}>
        <input
          key={value}
          aria-label={label}
          placeholder={placeholder}
          spellCheck={false}
          className="input w-64"
          defaultValue={value}
          onKeyDown={(event) => event.key === 'Enter' && event.currentTarget.blur()}
          onBlur={({ target }) => work.start(() => update(target.value.trim()))}
        />
      </Field>
      <FailureNote className="mt-2" failure={work.failure} />
    </>
  )
}

export function NumberSetting({
  name,
  label,
  hint,
  unit,
  options,
}: SettingProps<number> & { unit: string; options: number[] }): ReactNode {
  const [chosen, update] = useSetting(name)
  if (chosen === undefined) return null
  return (
    <Field label={label} hint={hint}>
      <Select
        label={label}
        value={chosen}
        options={options.map((value) => ({ value, label: value === 0 ? 'Never' : count(value, unit) }))}
        onChange={(value) => attempt(() => update(value))}
      />
    </Field>
  )
}
