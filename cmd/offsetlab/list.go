package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/report"
	"github.com/offsetlab/offsetlab/sim/report/html"
	"github.com/offsetlab/offsetlab/sim/spec"
)

type listed struct {
	Name  string `json:"name"`
	Set   string `json:"set,omitempty"`
	About string `json:"about"`
	Link  string `json:"link,omitempty"`
}

type catalogue struct {
	Scenarios []listed `json:"scenarios"`
	Consumers []listed `json:"consumers"`
}

// HTML writes the catalogue as a page.
func (c catalogue) HTML(w io.Writer) error {
	var sections []html.Section
	for _, l := range c.listings() {
		sections = append(sections, html.Section{Headers: l.Headers, Rows: l.Rows})
	}
	return html.Document(w, "Built-in scenarios and consumers", sections...)
}

type scenarioFile struct {
	Name     string `json:"name"`
	YAML     string `json:"yaml"`
	scenario *spec.Scenario
}

// HTML writes the scenario as a page, without settings that may be secrets.
func (f scenarioFile) HTML(w io.Writer) error {
	safe := config.ScrubScenario(f.scenario, sim.Keys(scenarios.Offered()))
	return html.Document(w, f.Name, html.Section{Text: string(safe.YAML())})
}

func newList() *cobra.Command {
	var flags outputFlags
	cmd := &cobra.Command{
		Use:               "list [SCENARIO]",
		Short:             "List the built-in scenarios and consumers, or print one scenario's file",
		Example:           "  offsetlab list\n  offsetlab list driver-kill > my-scenario.yaml",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeScenarios,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return printScenario(cmd, &flags, args[0])
			}
			c, err := readCatalogue()
			if err != nil {
				return err
			}
			return flags.write(cmd, c, func(w io.Writer) error { return report.List(w, c.listings()...) })
		},
	}
	flags.register(cmd)
	return cmd
}

func printScenario(cmd *cobra.Command, flags *outputFlags, name string) error {
	s, err := scenarios.Load(name)
	if err != nil {
		return err
	}
	text := s.YAML()
	if entry, ok := scenarios.Find(name); ok {
		text = entry.Text // with its comments
	}
	return flags.write(cmd, scenarioFile{s.Name, string(text), s}, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}

func readCatalogue() (c catalogue, err error) {
	for _, entry := range scenarios.Catalogue() {
		s, err := entry.Load()
		if err != nil {
			return c, err
		}
		c.Scenarios = append(c.Scenarios, listed{entry.Name, entry.Set, s.About, s.Link})
	}
	for _, consumer := range scenarios.Offered() {
		c.Consumers = append(c.Consumers, listed{Name: consumer.Name, About: consumer.About})
	}
	return c, nil
}

func (c catalogue) listings() []report.Listing {
	consumers := report.Listing{Headers: []string{"consumer", "about"}}
	for _, l := range c.Consumers {
		consumers.Rows = append(consumers.Rows, []string{l.Name, l.About})
	}
	all := report.Listing{Headers: []string{"set", "scenario", "about"}}
	for _, l := range c.Scenarios {
		all.Rows = append(all.Rows, []string{l.Set, l.Name, l.About})
	}
	return []report.Listing{all, consumers}
}
