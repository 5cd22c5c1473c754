package virtual

// RunWith is Run with a choice of whether traffic is sent ahead.
var RunWith = run
