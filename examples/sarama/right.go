package consumer

import "github.com/IBM/sarama"

// WriteThenMark marks a message once it is written.
func WriteThenMark(write Write) Handler {
	return func(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
		for message := range claim.Messages() {
			if err := write(session.Context(), message.Value); err != nil {
				return err
			}
			session.MarkMessage(message, "")
		}
		return nil
	}
}
