// Preloaded into the program. Left alone, garbage can gather for ten minutes, and looks like a leak of 5 MB.
setInterval(() => globalThis.gc(), 60_000).unref()
