package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestServePrintsAnAddressThatAnswersUntilItIsStopped(t *testing.T) {
	if listen := newServe().Flag("listen").DefValue; !strings.HasPrefix(listen, "127.0.0.1:") {
		t.Errorf("by default it listens at %s", listen)
	}
	ctx, stop := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	go func() { out.CloseWithError(serve(ctx, out, "127.0.0.1:0", []string{"teacher.local"})) }()
	lines := bufio.NewScanner(printed)
	var address string
	for lines.Scan() && strings.HasPrefix(lines.Text(), "Playground: ") {
		if address == "" {
			address = strings.Fields(lines.Text())[1]
		}
	}

	for host, want := range map[string]int{"": http.StatusOK, "teacher.local": http.StatusOK, "other.example": http.StatusForbidden} {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
		if err != nil {
			t.Fatal(err)
		}
		request.Host = host
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != want {
			t.Errorf("Host %q: got %s, want %d", host, response.Status, want)
		}
	}
	if stop(); lines.Scan() || lines.Err() != nil {
		t.Errorf("it ended with %q and %v", lines.Text(), lines.Err())
	}
}
