import { Checkbox as BaseCheckbox } from '@base-ui/react/checkbox'
import { Switch as BaseSwitch } from '@base-ui/react/switch'
import { Check, Minus } from 'lucide-react'
import type { ReactNode } from 'react'

interface ToggleProps {
  label: string
  checked: boolean
  onChange: (checked: boolean) => void
}

export function Checkbox({
  label,
  checked,
  onChange,
  mixed = false,
  hideLabel = false,
}: ToggleProps & { mixed?: boolean; hideLabel?: boolean }): ReactNode {
  return (
    <label className="relative inline-flex shrink-0 items-center gap-2 phone:min-h-10 phone:shrink phone:gap-3">
      <BaseCheckbox.Root
        checked={checked}
        indeterminate={mixed}
        onCheckedChange={(next) => onChange(next)}
        className="flex size-3.5 phone:size-5 shrink-0 items-center justify-center rounded-[4px] border border-muted text-accent focus-visible:outline-offset-1 data-checked:border-accent data-indeterminate:border-accent"
      >
        <BaseCheckbox.Indicator>
          {mixed ? (
            <Minus className="size-2.5" strokeWidth={3.5} />
          ) : (
            <Check className="size-2.5" strokeWidth={3.5} />
          )}
        </BaseCheckbox.Indicator>
      </BaseCheckbox.Root>
      <span className={hideLabel ? 'sr-only' : undefined}>{label}</span>
    </label>
  )
}

export function Switch({ label, checked, onChange }: ToggleProps): ReactNode {
  return (
    <BaseSwitch.Root
      aria-label={label}
      checked={checked}
      onCheckedChange={(next) => onChange(next)}
      className="flex phone:h-7.5 phone:w-12.5 h-5 w-8.5 shrink-0 rounded-full bg-muted/50 p-0.5 focus-visible:outline-offset-2 data-checked:bg-accent"
    >
      <BaseSwitch.Thumb className="size-4 rounded-full bg-card transition-transform data-checked:translate-x-3.5 phone:size-6.5 phone:data-checked:translate-x-5" />
    </BaseSwitch.Root>
  )
}
