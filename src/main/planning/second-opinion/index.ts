export { opinionHandlers } from './handlers.ts'
export { SecondOpinions } from './opinions.ts'
