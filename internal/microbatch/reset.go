package microbatch

import (
	"errors"
	"strings"

	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/history"
)

// OffsetReset is auto.offset.reset, in the words of Kafka 0.8 or of later
// releases. Its value is history.FromEarliest, history.FromLatest or, for
// `none`, empty.
var OffsetReset = config.Custom(config.Key{Name: "auto.offset.reset", Default: history.FromLatest,
	About: "where to start with no stored position: `earliest` (`smallest`), `latest` (`largest`) or `none`"},
	func(text string) (string, error) {
		switch strings.ToLower(text) {
		case history.FromEarliest, "smallest":
			return history.FromEarliest, nil
		case history.FromLatest, "largest":
			return history.FromLatest, nil
		case "none":
			return "", nil
		}
		return "", errors.New("want earliest, latest or none")
	})
