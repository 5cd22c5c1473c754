package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"
)

// consumer is the program that the scripts check.
func consumer() {
	if err := consume(); err != nil {
		fmt.Fprintln(os.Stderr, "consumer:", err)
		os.Exit(1)
	}
}

func consume() error {
	flags := flag.NewFlagSet("consumer", flag.ExitOnError)
	commit := flags.String("commit", "after", "when to commit: after output, before it, or auto")
	to := flags.String("to", "stdout", "stdout, twice, nowhere, url or a file")
	topic := flags.String("topic", os.Getenv("OFFSETLAB_TOPIC"), "")
	config := flags.String("config", "", "a file with the brokers")
	_ = flags.Parse(os.Args[1:])

	brokers := []byte(os.Getenv("OFFSETLAB_BROKERS"))
	if *config != "" {
		brokers, _ = os.ReadFile(*config)
	}
	opts := []kgo.Opt{
		kgo.SeedBrokers(strings.Split(string(bytes.TrimSpace(brokers)), ",")...),
		kgo.ConsumeTopics(strings.Split(*topic, ",")...), kgo.ConsumerGroup(os.Getenv("OFFSETLAB_GROUP")),
	}
	if *commit != "auto" {
		opts = append(opts, kgo.DisableAutoCommit())
	}
	client, err := kgo.NewClient(opts...)
	if err != nil {
		return err
	}
	defer client.Close()
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	for ctx.Err() == nil && err == nil {
		records := client.PollFetches(ctx).Records()
		if *commit == "before" {
			err = client.CommitRecords(ctx, records...)
		}
		for i := 0; i < len(records) && err == nil; i++ {
			err = output(*to, records[i])
		}
		if *commit == "after" && err == nil {
			err = client.CommitRecords(ctx, records...)
		}
	}
	return err
}

func output(to string, r *kgo.Record) (err error) {
	line := fmt.Sprintf("stored %s key=%s headers=%s\n", r.Value, r.Key, r.Headers)
	switch to {
	case "nowhere":
		fmt.Fprintln(os.Stderr, "got a record")
	case "twice":
		_, err = fmt.Printf("received %s\n%s", r.Value, line)
	case "stdout":
		_, err = fmt.Print(line)
	case "url":
		resp, err := http.Post(os.Getenv("OFFSETLAB_URL")+"/output", "text/plain", strings.NewReader(line))
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode != http.StatusOK {
			return fmt.Errorf("the sink said %s", resp.Status)
		}
	default:
		file, err := os.OpenFile(to, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = file.WriteString(line)
		return err
	}
	return err
}

func TestTemplateFilesAsPeopleSaveThem(t *testing.T) {
	for name, c := range map[string]struct{ saved, text, problem string }{
		"CRLF and BOM": {saved: "\ufeffa\r\né\r\n", text: "a\né\n"},
		"UTF-16":       {saved: "\xff\xfea\x00\n\x00\xe9\x00\n\x00", text: "a\né\n"},
		"Latin-1":      {saved: "a\n\xe9\n", problem: "line 2: a character is not UTF-8"},
	} {
		path := filepath.Join(t.TempDir(), "template")
		if err := os.WriteFile(path, []byte(c.saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if text, err := readTemplate(path); text != c.text || !strings.Contains(fmt.Sprint(err), c.problem) {
			t.Errorf("%s: got %q and %v", name, text, err)
		}
	}
}

// BenchmarkCheck runs the standard suite on a Go binary with franz-go's default 5s auto-commit.
func BenchmarkCheck(b *testing.B) {
	for b.Loop() {
		root := newRoot()
		root.SetArgs([]string{"check", "--", "consumer", "-commit", "auto"})
		if root.SetOut(io.Discard); root.Execute() != nil {
			b.Fatal("the promise did not hold")
		}
	}
}
