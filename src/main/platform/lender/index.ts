export { BorrowedKeychain } from './borrowed-keychain.ts'
export { Lender, lenderAway } from './lender.ts'
