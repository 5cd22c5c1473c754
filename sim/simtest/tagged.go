//go:build synctests

package simtest

// tagged reports whether franz-go is built to wait only in ways that a virtual clock sees.
const tagged = true
