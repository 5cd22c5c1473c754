package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/offsetlab/offsetlab/internal/playground"
)

func newServe() *cobra.Command {
	var listen string
	var hosts []string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the playground and the lessons to a browser",
		Long: `Serve runs the playground, where you drag a crash along the timeline and see
each consumer's outcome change, and the lessons. It needs no network.

Only this machine can connect, unless --listen says otherwise. There is no
login: whoever can connect can run scenarios, within fixed bounds.`,
		Example: `  offsetlab serve
  offsetlab serve --listen :7070 --allow-host teacher.local`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return serve(cmd.Context(), cmd.OutOrStdout(), listen, hosts)
		},
	}
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:7070", "listen at `HOST:PORT`; with no HOST, the whole room can connect")
	cmd.Flags().StringSliceVar(&hosts, "allow-host", nil, "also answer to the host `NAME` (repeats)")
	return cmd
}

func serve(ctx context.Context, out io.Writer, listen string, hosts []string) error {
	for _, host := range hosts {
		if host == "" || strings.ContainsAny(host, "/* ") {
			return fmt.Errorf("--allow-host %q: want one host's name, such as teacher.local", host)
		}
	}
	host, _, err := net.SplitHostPort(listen)
	if err != nil {
		return fmt.Errorf("--listen %s: want HOST:PORT, such as 127.0.0.1:7070, or :7070 for the whole room", listen)
	}
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	address := listener.Addr().(*net.TCPAddr)
	for _, reachable := range append(reachableAt(address.IP), hosts...) {
		if _, _, err := net.SplitHostPort(reachable); err != nil {
			reachable = net.JoinHostPort(reachable, strconv.Itoa(address.Port))
		}
		fmt.Fprintf(out, "Playground: http://%s/  Lessons: http://%[1]s/lessons/\n", reachable)
	}
	fmt.Fprintln(out, "Press Ctrl-C to stop.")

	if host != "" && !address.IP.IsUnspecified() {
		hosts = append(hosts, host)
	}
	server := &http.Server{Handler: playground.Handler(hosts...), ReadTimeout: 30 * time.Second, WriteTimeout: time.Minute, MaxHeaderBytes: 64 << 10}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Serve reports what matters
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// reachableAt lists the addresses to give out for a listener's.
func reachableAt(ip net.IP) (hosts []string) {
	if !ip.IsUnspecified() {
		return []string{ip.String()}
	}
	addresses, _ := net.InterfaceAddrs() // localhost still works
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			hosts = append(hosts, network.IP.String())
		}
	}
	return append([]string{"localhost"}, hosts...)
}
