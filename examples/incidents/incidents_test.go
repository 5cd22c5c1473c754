package incidents

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/examples/internal/expect"
	consumer "github.com/offsetlab/offsetlab/examples/sarama"
	"github.com/offsetlab/offsetlab/sim/simtest"
)

// A form is a consumer with the options that suit its client.
type form struct {
	consumer simtest.Consumer
	options  []simtest.Option
}

// forms has each consumer by the name that docs/incidents.md gives it.
var forms = map[string]form{
	"GreedyAutoCommit":    onFranz(GreedyAutoCommit),
	"AutoCommit":          onFranz(AutoCommit),
	"ReadWithDeadline":    onKafkaGo(ReadWithDeadline),
	"FetchWithDeadline":   onKafkaGo(FetchWithDeadline),
	"FetchWriteCommit":    onKafkaGo(FetchWriteCommit),
	"WithinGeneration":    onKafkaGo(WithinGeneration),
	"Prefetch":            onKafkaGo(Prefetch),
	"StoreAnyOffset":      onFranz(StoreAnyOffset),
	"StoreAssignedOffset": onFranz(StoreAssignedOffset),
	"MarkSuccesses":       onSarama(func(env *simtest.Env) consumer.Handler { return MarkSuccesses(output(env)) }),
	"RetryFailures":       onSarama(func(env *simtest.Env) consumer.Handler { return RetryFailures(output(env)) }),
	"QueuedExport":        onFranz(QueuedExport),
	"BlockingExport":      onFranz(BlockingExport),
	"ReturnOnAnyError":    onSarama(func(env *simtest.Env) consumer.Handler { return ReturnOnAnyError(output(env)) }),
	"DeadLetterPermanent": onSarama(func(env *simtest.Env) consumer.Handler {
		skip := func(ctx context.Context, value []byte) error { return env.Skip(ctx, value) }
		return DeadLetterPermanent(output(env), skip, func(err error) bool { return errors.Is(err, simtest.ErrPoison) })
	}),
	"AcknowledgeOnRevoke": onFranz(AcknowledgeOnRevoke),
	"IgnoreRevoke":        onFranz(IgnoreRevoke),
	"FlushOnRevoke":       onFranz(FlushOnRevoke),
}

// TestWrong plays each scenario to its failing forms.
func TestWrong(t *testing.T) {
	t.Parallel()
	eachForm(t, failingColumn, func(t *testing.T, f form, scenario simtest.Option) (*simtest.Result, error) {
		return simtest.Run(t, simtest.AtLeastOnce, f.consumer, append([]simtest.Option{scenario, simtest.Only("scenario")}, f.options...)...)
	})
}

// TestRight plays each scenario to its repaired form, and again with kills and stops added.
func TestRight(t *testing.T) {
	t.Parallel()
	eachForm(t, repairedColumn, func(t *testing.T, f form, scenario simtest.Option) (*simtest.Result, error) {
		return simtest.Check(t, simtest.AtLeastOnce, f.consumer, append([]simtest.Option{scenario}, f.options...)...), nil
	})
}

func output(env *simtest.Env) Write {
	return func(ctx context.Context, value []byte) error { return env.Output(ctx, value) }
}

func onFranz(run func(context.Context, Write, ...kgo.Opt) error) form {
	return form{func(ctx context.Context, env *simtest.Env) error {
		return run(ctx, output(env), env.KgoOptions()...)
	}, expect.Clock()}
}

// onKafkaGo can use virtual time only because no scenario holds a commit across a heartbeat.
func onKafkaGo(run func(context.Context, kafka.ReaderConfig, Write) error) form {
	return form{func(ctx context.Context, env *simtest.Env) error {
		config := kafka.ReaderConfig{Brokers: env.Brokers, GroupID: env.Group, Topic: env.Topic, Dialer: &kafka.Dialer{DialFunc: env.Dial}}
		return run(ctx, config, output(env))
	}, expect.Clock()}
}

// onSarama runs in real time, and so waits less than usual before it calls a stall.
func onSarama(handler func(*simtest.Env) consumer.Handler) form {
	return form{func(ctx context.Context, env *simtest.Env) error {
		return consumer.Run(ctx, env.Brokers, env.Group, env.Topics, handler(env))
	}, []simtest.Option{simtest.Drain(3 * time.Second)}}
}
