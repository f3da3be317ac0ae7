// An `import` of these modules reads every export, which loads Node's WebSocket client: 35 ms of each start.
export const http = process.getBuiltinModule('node:http')
export const https = (): typeof import('node:https') => process.getBuiltinModule('node:https')
