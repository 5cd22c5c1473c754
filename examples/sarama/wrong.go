package consumer

import "github.com/IBM/sarama"

// MarkThenWrite marks a message as it arrives.
func MarkThenWrite(write Write) Handler {
	return func(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
		for message := range claim.Messages() {
			// WRONG: a mark looks harmless because it sends nothing. But a timer
			// commits it within a second, and so does the end of the session.
			session.MarkMessage(message, "")
			if err := write(session.Context(), message.Value); err != nil {
				return err
			}
		}
		return nil
	}
}
