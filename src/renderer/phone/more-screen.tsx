import type { ReactNode } from 'react'
import { DeviceList, NotificationSection, PairButton } from '../features/devices/index.ts'
import { Button } from '../ui/button.tsx'
import { Field, Section } from '../ui/field.tsx'
import { switchLayout } from '../ui/layout.ts'
import { TabScreen } from './screen.tsx'

const isInstalled = matchMedia('(display-mode: standalone)').matches

export default function MoreScreen(): ReactNode {
  return (
    <TabScreen title="More">
      <div className="rounded-xl border border-line bg-card px-3.5 pb-3.5 *:first:mt-3.5">
        <NotificationSection />
        <Section title="Paired devices">
          <DeviceList />
          <div className="mt-3 grid">
            <PairButton variant="plain" />
          </div>
        </Section>
        <Section title="This screen">
          {!isInstalled && (
            <Field
              label="Add it to your home screen"
              hint="That is in the browser’s menu, or under Share. On an iPhone the installed app is a device of its own: paste a new pairing link into it."
            />
          )}
          <Field label="The window’s layout" hint="Boards, files and every setting. It needs more room.">
            <Button onClick={() => switchLayout('window')}>Switch</Button>
          </Field>
        </Section>
      </div>
    </TabScreen>
  )
}
