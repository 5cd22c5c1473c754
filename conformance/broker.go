package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/offsetlab/offsetlab/conformance/internal/jvm"
)

func brokerCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "broker",
		Short: "Start only the Kafka broker, print its address and serve until interrupted",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withBroker(cmd, nil, func(broker *jvm.Broker) error {
				fmt.Fprintf(cmd.ErrOrStderr(), "Kafka %s is serving; Ctrl-C stops it and removes its data\n", broker.Version)
				fmt.Fprintln(cmd.OutOrStdout(), broker.Address)
				<-broker.Lines
				if cmd.Context().Err() == nil {
					return broker.Errorf("the broker ended")
				}
				return nil
			})
		},
	}
}

// withBroker runs work beside a new, empty broker, whose JVM gets flags.
func withBroker(cmd *cobra.Command, flags []string, work func(*jvm.Broker) error) error {
	module, err := build(cmd, "broker")
	if err != nil {
		return err
	}
	return inTempDir(func(dir string) error {
		broker, err := module.StartBroker(cmd.Context(), dir, flags)
		if err != nil {
			return err
		}
		defer broker.Kill()
		return work(broker)
	})
}
