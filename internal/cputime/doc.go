// Package cputime reads the time that the process has spent on processors.
package cputime
