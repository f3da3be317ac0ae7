/** An installed macOS app's own programs, but not the tools that it carries, as Xcode does Python. */
const IN_MAC_APP =
  /^(\/System|\/Users\/[^/]+)?\/Applications\/([^/]+\/)?[^/]+\.app\/Contents\/(MacOS|Frameworks)\//
const ON_LINUX =
  /^(\S*\/)?(firefox(-esr|-bin)?|chrom(e|ium)(-browser)?|chrome_crashpad_handler|brave|msedge|vivaldi-bin|opera|code|codium|cursor|zed-editor|docker-desktop|Docker Desktop|com\.docker\.backend)( |$)/
const DRIVEN_BY_A_PROGRAM = / --?(headless|remote-debugging-p|enable-automation|marionette|juggler)/

/** A program that the user goes on using, whoever opened it. */
export function isDesktopApp(commandLine: string): boolean {
  return (
    (IN_MAC_APP.test(commandLine) || ON_LINUX.test(commandLine)) && !DRIVEN_BY_A_PROGRAM.test(commandLine)
  )
}
