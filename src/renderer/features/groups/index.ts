export { GroupsPage } from './groups-page.tsx'
export { LaneBadge } from './lane-badge.tsx'
export { newGroupCommands } from './new-group-dialog.tsx'
export { RoleSettings } from './role-settings.tsx'
