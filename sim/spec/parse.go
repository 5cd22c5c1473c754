package spec

import (
	"path/filepath"
	"strings"

	"github.com/offsetlab/offsetlab/internal/textfile"
)

// Load reads and validates a scenario file.
func Load(path string) (*Scenario, error) {
	data, err := textfile.Read(path, MaxFileSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads and validates a scenario. The name of the file appears in
// errors and, without its directory and extension, becomes the scenario's
// Name. A mistake is reported as an *Error.
func Parse(file string, data []byte) (*Scenario, error) {
	o := &Origin{file: file}
	if len(data) > MaxFileSize {
		return nil, o.errorf(position{}, "the file is larger than the limit of %d KiB; one line of traffic can send any number of records", MaxFileSize>>10)
	}
	var err error
	if o.text, err = textfile.Decode(data); err != nil {
		return nil, o.errorf(position{}, "%w; save the file as UTF-8", err)
	}
	if o.root, err = o.parse(); err != nil {
		return nil, err
	}
	if err := o.checkVersion(); err != nil {
		return nil, err
	}
	_, base := filepath.Split(file)
	s := &Scenario{Name: strings.TrimSuffix(base, filepath.Ext(base)), Origin: o}
	if err := o.decodeInto(s, o.root, "a scenario"); err != nil {
		return nil, err
	}
	for i, t := range s.Traffic {
		s.Traffic[i].Topic = s.TopicOf(Fault{Topic: t.Topic})
	}
	if err := s.Validate(); err != nil {
		return nil, err
	}
	return s, nil
}

// checkVersion comes before all else, since a later format may have fields that this one lacks.
func (o *Origin) checkVersion() error {
	p, ok := o.root.get("version")
	if !ok {
		return nil
	}
	switch version, err := ParseInt(p.value.text); {
	case err != nil || version < 1:
		return o.errorf(p.value.position, "version cannot be %v; write version: %d, or leave it out", p.value, Version)
	case version > Version:
		return o.errorf(p.value.position, "the file is in format version %d, and this release reads up to version %d; upgrade offsetlab", version, Version)
	}
	return nil
}
