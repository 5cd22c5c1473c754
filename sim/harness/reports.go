package harness

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/sim/internal/child"
	"github.com/offsetlab/offsetlab/sim/internal/loopback"
)

// serveReports lets a child process call its Instance, and returns the URL
// under which it does so: POST output, skip or point/NAME. A body has the ids
// that it reports, one value to a line.
func serveReports(in *Instance) (string, error) {
	l, err := loopback.Listen()
	if err != nil {
		return "", err
	}
	secret := "/" + rand.Text()
	mux := http.NewServeMux()
	handle := func(path string, do func(r *http.Request, body []byte) error) {
		mux.HandleFunc("POST "+secret+path, func(w http.ResponseWriter, r *http.Request) {
			body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, child.MaxLine))
			if err == nil {
				err = do(r, body)
			}
			if err != nil {
				http.Error(w, err.Error(), http.StatusServiceUnavailable)
			}
		})
	}
	handle("/output", func(r *http.Request, body []byte) error { return in.Output(r.Context(), in.split(r, body)...) })
	handle("/skip", func(r *http.Request, body []byte) error { return in.Skip(r.Context(), in.split(r, body)...) })
	handle("/point/{name}", func(r *http.Request, _ []byte) error { return in.Point(r.PathValue("name")) })
	server := &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	in.member.closers = append(in.member.closers, server)
	go func() { _ = server.Serve(l) }()
	return "http://" + l.Addr().String() + secret, nil
}

// split divides a body into values, at the lengths that the query lists or else
// at each line that has an id. It takes the lock.
func (in *Instance) split(r *http.Request, body []byte) (values [][]byte) {
	for _, text := range r.URL.Query()["length"] {
		n, _ := strconv.Atoi(text)
		n = min(max(n, 0), len(body))
		values, body = append(values, body[:n]), body[n:]
	}
	if values != nil {
		return values
	}
	in.member.locked(func() {
		for line := range bytes.Lines(body) {
			if len(in.member.ids.find(line, false)) > 0 {
				values = append(values, line)
			}
		}
	})
	if values == nil {
		return [][]byte{body}
	}
	return values
}

// A Remote is a Go child process's way to its Instance.
type Remote struct{ url string }

// Inherited returns what a child process was given. Its Instance has only fields.
func Inherited() (Instance, Remote) {
	in := Instance{
		Brokers: strings.Split(os.Getenv(EnvBrokers), ","), Topics: strings.Split(os.Getenv(EnvTopic), ","), Group: os.Getenv(EnvGroup),
	}
	in.Number, _ = strconv.Atoi(os.Getenv(EnvTrial))
	in.Slot, _ = strconv.Atoi(os.Getenv(EnvInstance))
	in.Dir = os.Getenv(EnvDir)
	return in, Remote{os.Getenv(EnvURL)}
}

// Output is Instance.Output.
func (r Remote) Output(ctx context.Context, values ...[]byte) error {
	return r.report(ctx, "/output", values)
}

// Skip is Instance.Skip.
func (r Remote) Skip(ctx context.Context, values ...[]byte) error {
	return r.report(ctx, "/skip", values)
}

// Point is Instance.Point.
func (r Remote) Point(name string) error {
	return r.post(context.Background(), "/point/"+url.PathEscape(name), nil)
}

func (r Remote) report(ctx context.Context, path string, values [][]byte) error {
	if len(values) == 0 {
		return nil
	}
	query := url.Values{}
	for _, value := range values {
		query.Add("length", strconv.Itoa(len(value)))
	}
	return r.post(ctx, path+"?"+query.Encode(), bytes.Join(values, nil))
}

func (r Remote) post(ctx context.Context, path string, body []byte) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	if err != nil || resp.StatusCode == http.StatusOK {
		return err
	}
	for _, known := range []error{ErrKilled, ErrRefused, ErrUnanswered, ErrPoison} {
		if strings.TrimSpace(string(answer)) == known.Error() {
			return known
		}
	}
	return fmt.Errorf("offsetlab: %s", bytes.TrimSpace(answer))
}
