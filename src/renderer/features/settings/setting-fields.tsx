import type { ReactNode } from 'react'
import type { Settings } from '../../../shared/methods/settings.ts'
import { count } from '../../../shared/text.ts'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Field } from '../../ui/field.tsx'
import { Select } from '../../ui/select.tsx'
import { attempt } from '../../ui/toast.ts'
import { Switch } from '../../ui/toggles.tsx'
import { useWork } from '../../ui/use-work.ts'
import { updateSettings, useSettings } from './use-settings.ts'

interface SettingProps<Value> {
  name: { [Name in keyof Settings]: Settings[Name] extends Value ? Name : never }[keyof Settings]
  label: string
  hint: string
}

export function SwitchSetting({ name, label, hint }: SettingProps<boolean>): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <Switch
        label={label}
        checked={useSettings()[name]}
        onChange={(on) => attempt(() => updateSettings({ [name]: on }))}
      />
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
  const value = useSettings()[name]
  const work = useWork()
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
          onBlur={({ target }) => work.start(() => updateSettings({ [name]: target.value.trim() }))}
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
  return (
    <Field label={label} hint={hint}>
      <Select
        label={label}
        value={useSettings()[name]}
        options={options.map((value) => ({ value, label: value === 0 ? 'Never' : count(value, unit) }))}
        onChange={(value) => attempt(() => updateSettings({ [name]: value }))}
      />
    </Field>
  )
}
