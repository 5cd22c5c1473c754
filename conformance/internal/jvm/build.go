// Package jvm builds the Maven project and runs its programs: a Kafka broker
// and Spark jobs. Each of them ends when its standard input does, so none
// outlives this process, however that ends.
package jvm

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// A Module is one compiled part of the Maven project.
type Module struct{ classpath string }

// Build compiles the module called name of the project in dir, unless its
// sources are as they were at the last build.
func Build(ctx context.Context, dir, name string, progress io.Writer) (Module, error) {
	target := filepath.Join(dir, name, "target")
	stampFile := filepath.Join(target, "sources.sha256")
	stamp, err := hashSources(os.DirFS(dir), "pom.xml", name+"/pom.xml", name+"/src")
	if err != nil {
		return Module{}, fmt.Errorf("reading the Maven project in %s: %w", dir, err)
	}
	if last, _ := os.ReadFile(stampFile); !slices.Equal(last, stamp) {
		fmt.Fprintf(progress, "building %s with Maven\n", name)
		mvn := exec.CommandContext(ctx, "mvn", "-B", "-q", "-pl", name, "compile", "dependency:build-classpath")
		mvn.Dir = dir
		if out, err := mvn.CombinedOutput(); err != nil {
			return Module{}, fmt.Errorf("building %s needs Maven and JDK 17: %w\n%s", name, err, out)
		}
		if err := os.WriteFile(stampFile, stamp, 0o644); err != nil {
			return Module{}, err
		}
	}
	libraries, err := os.ReadFile(filepath.Join(target, "classpath.txt"))
	return Module{filepath.Join(target, "classes") + string(os.PathListSeparator) + string(libraries)}, err
}

func hashSources(project fs.FS, roots ...string) ([]byte, error) {
	hash := sha256.New()
	for _, root := range roots {
		err := fs.WalkDir(project, root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := fs.ReadFile(project, path)
			fmt.Fprintf(hash, "%s %q\n", path, text)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return hash.Sum(nil), nil
}
