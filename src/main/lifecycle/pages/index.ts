export { lendPictures } from './lent-browser.ts'
export { capturePagesOf, comparePages, pagesOf, type Page, type Capture } from './pages.ts'
