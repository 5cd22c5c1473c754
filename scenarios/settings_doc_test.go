package scenarios_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/direct"
	"github.com/offsetlab/offsetlab/receiver"
	"github.com/offsetlab/offsetlab/sim/config"
)

var updateSettings = flag.Bool("update-settings", false, "rewrite the tables of docs/settings.md")

// settingTables lists each key under the programs that declare it.
func settingTables() string {
	receivers, streams, queries := receiver.Consumer().Keys, direct.Consumer().Keys, direct.Structured().Keys
	headings := map[[3]bool]string{
		{true, true, true}: "Every consumer", {true, true, false}: "Receivers and direct streams", {true, false, false}: "Receivers",
		{false, true, true}: "Direct streams and `structured`", {false, true, false}: "Direct streams", {false, false, true}: "`structured`",
	}
	var order []string
	rows := map[string][]string{}
	for _, key := range slices.Concat(receivers, streams, queries) {
		same := func(k config.Key) bool { return k.Name == key.Name && k.About == key.About }
		heading := headings[[3]bool{slices.ContainsFunc(receivers, same), slices.ContainsFunc(streams, same), slices.ContainsFunc(queries, same)}]
		row := fmt.Sprintf("| `%s` | %s | %s |\n", strings.Join(append([]string{key.Name}, key.Aliases...), "`, `"), key.Default, key.About)
		if rows[heading] == nil {
			order = append(order, heading)
		}
		if !slices.Contains(rows[heading], row) {
			rows[heading] = append(rows[heading], row)
		}
	}
	var text strings.Builder
	for _, heading := range order {
		fmt.Fprintf(&text, "\n## %s\n\n| Setting | Default | Meaning |\n|---|---|---|\n%s", heading, strings.Join(rows[heading], ""))
	}
	return text.String()
}

func TestSettingsPageIsCurrent(t *testing.T) {
	const path, marker = "../docs/settings.md", "-update-settings -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prose, tables, _ := strings.Cut(string(page), marker)
	if *updateSettings {
		if err := os.WriteFile(path, []byte(prose+marker+settingTables()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(settingTables(), tables); diff != "" {
		t.Errorf("run the test with -update-settings (-declared +documented):\n%s", diff)
	}
}
