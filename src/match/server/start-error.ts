/** A server could not start. The message is written for its user. */
export class StartError extends Error {}
