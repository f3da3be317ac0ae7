export const forgeTables = ''
