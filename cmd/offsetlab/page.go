package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/report/html"
)

// writePage draws a command's result. One of a new type needs a method HTML.
func writePage(w io.Writer, result any) error {
	switch r := result.(type) {
	case *sim.Report:
		return html.Run(w, r)
	case []*sim.Report:
		return html.Compare(w, r)
	case *explore.Report:
		return html.Exploration(w, r)
	case interface{ HTML(io.Writer) error }:
		return r.HTML(w)
	}
	return errors.New("this result has no form as a page")
}

// A pageFile is the value of --html.
type pageFile string

func (f *pageFile) String() string { return string(*f) }

func (f *pageFile) Type() string { return "string" }

// Set refuses a bad path before the work, not after it. It also protects the
// scenario in `compare --html my.yaml`, where the page's name was forgotten.
func (f *pageFile) Set(path string) error {
	*f = pageFile(path)
	return checkTarget(path, ".html", ".htm")
}

// checkTarget allows a file to be overwritten only if it has one of the extensions.
func checkTarget(path string, extensions ...string) error {
	if dir, err := os.Stat(filepath.Dir(path)); err != nil || !dir.IsDir() {
		return fmt.Errorf("there is no folder %s", filepath.Dir(path))
	}
	extension := strings.ToLower(filepath.Ext(path))
	switch existing, err := os.Stat(path); {
	case path == "", strings.HasPrefix(path, "-"), err == nil && existing.IsDir():
		return errors.New("want the name of a file, such as report" + extensions[0])
	case err == nil && existing.Size() > 0 && !slices.Contains(extensions, extension):
		return errors.New("that would overwrite a file whose name does not end in " + extensions[0])
	case err == nil:
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return file.Close()
	}
	return checkWritable(filepath.Dir(path))
}

func checkWritable(dir string) error {
	file, err := os.CreateTemp(dir, ".offsetlab")
	if err != nil {
		return fmt.Errorf("cannot write in the folder %s: %w", dir, errors.Unwrap(err))
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

func (f *pageFile) save(result any) error {
	if *f == "" {
		return nil
	}
	var page bytes.Buffer
	if err := writePage(&page, result); err != nil {
		return fmt.Errorf("--html: %w", err)
	}
	return os.WriteFile(string(*f), page.Bytes(), 0o644)
}
