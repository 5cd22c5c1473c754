// Package examples tests the examples that are programs, through offsetlab check.
// The others have their tests beside them. README.md lists them all.
package examples
