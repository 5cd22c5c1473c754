package offsetlab

import "embed"

// Source is the library's source, with its tests, under the paths that it has in the module. It lets the installed
// binary show the code that a lesson links to, and write a workspace that builds without a clone.
//
// Only the command should import this package: Source adds a megabyte or two to a program that uses it.
//
//go:embed go.mod go.sum direct internal receiver scenarios sim
var Source embed.FS
