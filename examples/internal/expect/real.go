//go:build !synctests

package expect

const virtual = false
