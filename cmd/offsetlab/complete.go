package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
)

func completeScenarios(_ *cobra.Command, _ []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, entry := range scenarios.Catalogue() {
		if strings.HasPrefix(entry.Name, typed) {
			names = append(names, entry.Name)
		}
	}
	return names, cobra.ShellCompDirectiveDefault // files, when no name fits
}

func completeConsumers(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, c := range scenarios.Offered() {
		names = append(names, cobra.CompletionWithDesc(c.Name, c.About))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeSettings(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, key := range sim.Keys(scenarios.Offered()) {
		names = append(names, cobra.CompletionWithDesc(key.Name+"=", key.About))
	}
	return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}
