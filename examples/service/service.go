// Package service stores protobuf orders in PostgreSQL on a pool of workers. It
// knows nothing of offsetlab: check.sh tests the binary as it would be deployed.
package service

import (
	"context"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

// Main runs the service until SIGTERM.
func Main(progress Progress) {
	path := flag.String("config", "config.yaml", "the configuration `file`")
	flag.Parse()
	if err := run(*path, progress); err != nil {
		log.Fatal(err)
	}
}

func run(path string, progress Progress) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	c, err := loadConfig(path)
	if err != nil {
		return err
	}
	db, err := pgxpool.New(ctx, c.Database)
	if err != nil {
		return err
	}
	defer db.Close()

	listener, err := net.Listen("tcp", c.Health)
	if err != nil {
		return err
	}
	health := &http.Server{ReadHeaderTimeout: time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if db.Ping(r.Context()) != nil {
			http.Error(w, "the database is out of reach", http.StatusServiceUnavailable)
		}
	})}
	defer health.Close()
	go func() { _ = health.Serve(listener) }()

	return consume(ctx, c, db, progress)
}
