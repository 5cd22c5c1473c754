package microbatch

import (
	"fmt"

	"github.com/offsetlab/offsetlab/internal/codec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// TempFile is where WriteTemp puts a file until it is renamed.
const TempFile = "temp"

// WriteTemp writes and syncs TempFile, so that a rename publishes it whole.
func WriteTemp(disk world.Disk, frame []byte) error {
	file, err := disk.Create(TempFile)
	if err != nil {
		return err
	}
	if err = file.Append(frame); err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}

// ReadFile checks a file of one frame and has decode read its payload.
func ReadFile(files world.Files, name string, decode func(*codec.Decoder)) error {
	data, err := files.Read(name, 0, -1)
	if err != nil {
		return err
	}
	payload, _, err := codec.ReadFrame(data)
	if err == nil {
		decoder := codec.NewDecoder(payload)
		decode(decoder)
		err = decoder.Err()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
