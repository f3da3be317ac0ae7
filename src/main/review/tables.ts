export const reviewTables = ''
