package wal

import (
	"fmt"

	"github.com/offsetlab/offsetlab/internal/codec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// ReadAll passes the payload of each sound frame to visit, oldest first.
// Damage ends the file that it is in, and is no error.
func ReadAll(files world.Files, prefix string, visit func(payload []byte)) error {
	segments, err := listSegments(files, prefix)
	if err != nil {
		return err
	}
	for _, s := range segments {
		rest, err := files.Read(s.name, 0, -1)
		if err != nil {
			return err
		}
		for {
			var payload []byte
			if payload, rest, err = codec.ReadFrame(rest); err != nil {
				break
			}
			visit(payload)
		}
	}
	return nil
}

// Read returns the payload of the frame at a handle, or an error if it is
// missing or damaged. The checksum is computed inside offload.
func Read(files world.Files, h Handle, offload func(work func())) (payload []byte, err error) {
	frame, err := files.Read(h.File, h.Offset, h.Size)
	if err != nil {
		return nil, err
	}
	offload(func() { payload, _, err = codec.ReadFrame(frame) })
	if err != nil {
		return nil, fmt.Errorf("%s at byte %d: %w", h.File, h.Offset, err)
	}
	return payload, nil
}
