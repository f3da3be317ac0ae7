import { Select as BaseSelect } from '@base-ui/react/select'
import { Check, ChevronDown, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from './button.tsx'

interface SelectProps<Value> {
  label: string
  icon?: LucideIcon
  value: Value
  options: { value: Value; label: string }[]
  onChange: (value: Value) => void
}

export function Select<Value extends string | number>({
  label,
  icon,
  value,
  options,
  onChange,
}: SelectProps<Value>): ReactNode {
  return (
    <BaseSelect.Root items={options} value={value} onValueChange={(next) => next !== null && onChange(next)}>
      <BaseSelect.Trigger aria-label={label} render={<Button icon={icon} />}>
        <span className="max-w-48 truncate">
          {options.find((option) => option.value === value)?.label ?? value}
        </span>
        <ChevronDown className="text-muted" />
      </BaseSelect.Trigger>
      <BaseSelect.Portal>
        <BaseSelect.Positioner sideOffset={4} align="start" alignItemWithTrigger={false} className="z-50">
          <BaseSelect.Popup className="popup" aria-label={label}>
            {options.map((option) => (
              <BaseSelect.Item key={option.value} value={option.value} className="popup-item">
                <BaseSelect.ItemText className="flex-1 truncate">{option.label}</BaseSelect.ItemText>
                <BaseSelect.ItemIndicator>
                  <Check className="text-accent" />
                </BaseSelect.ItemIndicator>
              </BaseSelect.Item>
            ))}
          </BaseSelect.Popup>
        </BaseSelect.Positioner>
      </BaseSelect.Portal>
    </BaseSelect.Root>
  )
}
