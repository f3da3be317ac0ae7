import { here } from '../../host/client.ts'
import { toast } from '../../ui/toast.ts'

export async function installCli(): Promise<void> {
  const { path, onPath } = await here.call('machine.installCli', {})
  toast(
    `Installed ${path}`,
    onPath
      ? 'Run `spinney --help` in a new terminal.'
      : 'Its folder is not on your PATH yet. Add it in your shell’s profile.',
  )
}
