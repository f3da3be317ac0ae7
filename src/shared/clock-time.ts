/** The time of day, with the date unless it is today. */
export function clockTime(time: number): string {
  const isToday = new Date(time).toDateString() === new Date().toDateString()
  return new Date(time).toLocaleString(undefined, {
    hour: 'numeric',
    minute: '2-digit',
    ...(!isToday && { month: 'short', day: 'numeric' }),
  })
}
