package incidents

import (
	"github.com/IBM/sarama"

	consumer "github.com/offsetlab/offsetlab/examples/sarama"
)

// ReturnOnAnyError treats a message that can never be handled like any failure.
func ReturnOnAnyError(write Write) consumer.Handler {
	return func(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
		for message := range claim.Messages() {
			if err := write(session.Context(), message.Value); err != nil {
				return err // WRONG: the next session starts at this message, and so on for ever.
			}
			session.MarkMessage(message, "")
		}
		return nil
	}
}

// DeadLetterPermanent sets aside a message whose error will not go away.
func DeadLetterPermanent(write, deadLetter Write, permanent func(error) bool) consumer.Handler {
	return func(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
		for message := range claim.Messages() {
			err := write(session.Context(), message.Value)
			if permanent(err) {
				err = deadLetter(session.Context(), message.Value)
			}
			if err != nil {
				return err
			}
			session.MarkMessage(message, "")
		}
		return nil
	}
}
