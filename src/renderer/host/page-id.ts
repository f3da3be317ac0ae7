/** Tells this window or tab from the host's other clients, until it is reloaded. Plain HTTP has no `randomUUID`. */
export const PAGE_ID = crypto.getRandomValues(new Uint32Array(4)).join('-')
