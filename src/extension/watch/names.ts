// These are in package.json too.
export const LIVE_SCHEME = "kanzaki-live";
export const LIVE_VIEW = "kanzaki.live";
