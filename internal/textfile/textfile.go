// Package textfile reads the small text files that people write by hand.
package textfile

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Load reads and decodes a file of at most so many MiB. Only an *os.PathError names the path.
func Load(path string, mebibytes int) (string, error) {
	data, err := Read(path, int64(mebibytes)<<20)
	if err != nil {
		return "", err
	}
	if len(data) > mebibytes<<20 {
		return "", fmt.Errorf("the file is over the limit of %d MiB", mebibytes)
	}
	return Decode(data)
}

// Read returns at most limit+1 bytes of a file, enough to tell that it is too large.
func Read(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, limit+1))
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode turns UTF-8, or UTF-16 with a byte order mark, into text whose lines end in \n.
func Decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return lineEnds.Replace(string(text)), err
}
