package incidents

import (
	"github.com/IBM/sarama"

	consumer "github.com/offsetlab/offsetlab/examples/sarama"
)

// MarkSuccesses leaves a failed message unmarked, and expects it to come back.
func MarkSuccesses(write Write) consumer.Handler {
	return func(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
		for message := range claim.Messages() {
			if err := write(session.Context(), message.Value); err != nil {
				continue // WRONG: the next message's mark covers this one too.
			}
			session.MarkMessage(message, "")
		}
		return nil
	}
}

// RetryFailures goes no further than a failed message.
func RetryFailures(write Write) consumer.Handler {
	return func(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
		for message := range claim.Messages() {
			if err := insist(session.Context(), write, message.Value); err != nil {
				return err
			}
			session.MarkMessage(message, "")
		}
		return nil
	}
}
