import type { ReactNode } from 'react'
import { useOtherMachines } from '../../host/machines.ts'
import { Field, PageBody } from '../../ui/field.tsx'
import { Select } from '../../ui/select.tsx'
import { attempt } from '../../ui/toast.ts'
import { MachineChoice } from '../machines/index.ts'
import { NumberSetting, SwitchSetting, TextSetting } from './setting-fields.tsx'
import { updateSettings, useSettings } from './use-settings.ts'

const FONT_SIZES = [10, 11, 12, 13, 14, 15, 16, 18, 20, 24].map((value) => ({ value, label: `${value} px` }))

export function GeneralSettings(): ReactNode {
  const settings = useSettings()
  const hasOthers = useOtherMachines().length > 0
  return (
    <PageBody title="General" summary="These apply to every project.">
      <Field label="Theme">
        <Select
          label="Theme"
          value={settings.theme}
          options={[
            { value: 'system', label: 'Follow the system' },
            { value: 'dark', label: 'Dark' },
            { value: 'light', label: 'Light' },
          ]}
          onChange={(theme) => attempt(() => updateSettings({ theme }))}
        />
      </Field>
      <Field label="Terminal text size">
        <Select
          label="Terminal text size"
          value={settings.terminalFontSize}
          options={FONT_SIZES}
          onChange={(terminalFontSize) => attempt(() => updateSettings({ terminalFontSize }))}
        />
      </Field>
      <SwitchSetting
        name="notifications"
        label="System notifications"
        hint="Shown by the app while its window is out of view."
      />
      <TextSetting
        name="editor"
        label="Editor"
        hint="The command that opens a file or folder, such as code or zed."
        placeholder="The first one found"
      />
      {hasOthers && (
        <Field label="The two below are for" hint="Each machine has its own.">
          <MachineChoice />
        </Field>
      )}
      <NumberSetting
        name="fetchMinutes"
        label="Fetch every"
        hint="While the window is open. Choose Never if each connection asks you to confirm."
        unit="minute"
        options={[1, 3, 10, 30, 0]}
      />
      <TextSetting
        name="worktreeFolder"
        label="Worktree folder"
        hint="Where new worktrees go, such as ~/trees. Copying is fastest on the repository’s own disk."
        placeholder="The usual place"
      />
    </PageBody>
  )
}
