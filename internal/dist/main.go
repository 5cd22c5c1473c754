// Command dist builds offsetlab for Linux, macOS and Windows, on amd64 and
// arm64, into the folder dist. Run it from the module's root:
//
//	go run ./internal/dist
package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

const folder = "dist"

func main() {
	log.SetFlags(0)
	var sums []byte
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			name, sum, err := build(system, arch)
			if err != nil {
				log.Fatalf("building for %s/%s: %v", system, arch, err)
			}
			log.Print(filepath.Join(folder, name))
			sums = fmt.Appendf(sums, "%x  %s\n", sum, name)
		}
	}
	if err := os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums, 0o644); err != nil {
		log.Fatal(err)
	}
}

func build(system, arch string) (name string, sum [sha256.Size]byte, err error) {
	name = "offsetlab-" + system + "-" + arch
	if system == "windows" {
		name += ".exe"
	}
	path := filepath.Join(folder, name)
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", path, "./cmd/offsetlab")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return "", sum, err
	}
	binary, err := os.ReadFile(path)
	return name, sha256.Sum256(binary), err
}
