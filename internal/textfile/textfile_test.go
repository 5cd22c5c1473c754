package textfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/offsetlab/offsetlab/internal/textfile"
)

func TestLoadGivesAllOfAFileOrRefusesIt(t *testing.T) {
	load := func(text string) (string, error) {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return textfile.Load(path, 1)
	}
	full := strings.Repeat("x", 1<<20)
	if got, err := load(full); got != full || err != nil {
		t.Errorf("at the limit: got %d bytes and %v", len(got), err)
	}
	if _, err := load(full + "x"); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("over the limit: got %v", err)
	}
}
