package consumer

import (
	"context"
	"errors"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

// ConsumeWithFinalCommit is Consume with one more commit on the way out.
func ConsumeWithFinalCommit(ctx context.Context, write Write, opts ...kgo.Opt) error {
	client, err := kgo.NewClient(append(opts, kgo.DisableAutoCommit(), kgo.BlockRebalanceOnPoll())...)
	if err != nil {
		return err
	}
	defer client.CloseAllowingRebalance()
	err = loop(ctx, client, write)

	// WRONG: "uncommitted" means polled, not written. When a write fails or a
	// stop comes in the middle of a poll, this commits the rest of that poll too.
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	return errors.Join(err, client.CommitUncommittedOffsets(last))
}
