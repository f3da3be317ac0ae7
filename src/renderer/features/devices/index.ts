export { DeviceList } from './device-list.tsx'
export { DeviceSettings, NotificationSection, PairButton } from './device-settings.tsx'
export { useOutsideThePage } from './outside-the-page.ts'
