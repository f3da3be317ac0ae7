import { dirname } from 'node:path'
import { option, type Adapter } from './adapter.ts'

export const copilot: Adapter = {
  name: 'copilot',
  label: 'Copilot',
  program: 'copilot',
  install: 'npm install -g @github/copilot',
  models: [],
  permissionModes: ['ask', 'bypass'],
  launch({ task, model, mode, unattended, briefing, env, writeFile }) {
    const folders = [env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS, dirname(writeFile('AGENTS.md', briefing))]
    return {
      args: [
        ...option('--model', model),
        ...(mode === 'bypass' ? ['--allow-all-tools'] : []),
        ...option(unattended ? '--prompt' : '--interactive', task),
      ],
      env: { COPILOT_CUSTOM_INSTRUCTIONS_DIRS: folders.filter(Boolean).join(',') },
    }
  },
}
