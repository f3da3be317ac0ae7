// Finder leaves a file in each folder that it shows. Unless Git tracks it, it is nobody's work.

export const isClutter = (path: string): boolean => /(^|\/)\.DS_Store$/.test(path)

export const WITHOUT_CLUTTER = ':(top,exclude,glob)**/.DS_Store'
