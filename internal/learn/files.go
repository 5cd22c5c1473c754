package learn

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// A tree is files by their slash-separated paths.
type tree map[string][]byte

// readTree reads all that is under dir, which need not exist.
func readTree(dir string) (tree, error) {
	files := tree{}
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
		return files, nil
	}
	return files, files.add(os.DirFS(dir), ".")
}

// add reads a file, or a folder's files. It leaves out a link to nowhere, which some editors use as a lock.
func (t tree) add(from fs.FS, root string) error {
	return fs.WalkDir(from, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(from, name)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		t[name] = data
		return err
	})
}

func (t tree) digest() string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(hash, "%q %d\n", name, len(t[name]))
		hash.Write(t[name])
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// write is the quick way to fill a folder that can be written again after a crash.
func (t tree) write(dir string) error {
	for name, data := range t {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// writeAtomically leaves the old content or the new, whenever the power fails.
func writeAtomically(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%s.%d", filepath.Base(path), os.Getpid()))
	f, err := os.Create(temporary)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	_, err = f.Write(data)
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}
