/** One message on a socket. It fits the largest file or attachment as base64. */
export const MAX_MESSAGE_CHARS = 48 * 1024 * 1024
/** A task travels as one argument, and Linux allows 128 KiB for one. */
export const MAX_TASK_BYTES = 100_000
/** A file with the longest task in it, as UTF-16 and with Windows' line ends. */
export const MAX_TASK_FILE_BYTES = 4 * MAX_TASK_BYTES
/** Of one call. A longer wait is made of several. */
export const MAX_WAIT_SECONDS = 86_400
export const MAX_PLAN_CHARS = 30_000
export const MAX_SETUP_BYTES = 1024 * 1024
export const MAX_TEXT_FILE_BYTES = 5 * 1024 * 1024
/** The open folders of a file tree, each of which takes one of the system's watches. */
export const MAX_WATCHED_PATHS = 500
export const MAX_SEARCH_HITS = 200
export const MAX_ATTACHMENT_BYTES = 20 * 1024 * 1024
export const SCROLLBACK_LINES = 5000
/** A viewer acknowledges terminal output each time it has drawn this many characters. */
export const ACKNOWLEDGE_EVERY_CHARS = 5000
export const MAX_SECRET_BYTES = 16 * 1024
/** Of each of a keyed command's two outputs, and of a reply that is returned as one value. */
export const MAX_SECRET_OUTPUT_BYTES = 1024 * 1024
/** How long what was deleted or replaced can be brought back. */
export const KEPT_DAYS = 30
export const KEPT_MS = KEPT_DAYS * 24 * 60 * 60 * 1000
/** An untracked file past this size is left out of the snapshots that are taken often. */
export const MAX_SNAPSHOT_FILE_BYTES = 50_000_000
/** The paths that one deep check captures. */
export const MAX_PAGES = 20
/** How often in a row a failure may go back to an agent by itself. */
export const MAX_SEND_BACKS = 10
/** The repositories of one task. */
export const MAX_MEMBERS = 12
