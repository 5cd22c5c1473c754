// Package sqlite keeps positions and output in a SQLite file.
package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	_ "modernc.org/sqlite" // registers the driver

	"github.com/offsetlab/offsetlab/sim/store"
	"github.com/offsetlab/offsetlab/sim/store/internal/remote"
	"github.com/offsetlab/offsetlab/sim/store/internal/sqlstore"
)

var (
	form    = remote.Form{Usage: "sqlite:FILE"}
	dialect = sqlstore.Dialect{Name: "TEXT", Serial: "INTEGER PRIMARY KEY"}
	// serverLike matches options and user:password@, neither of which may be
	// taken for part of a file's name and printed.
	serverLike = regexp.MustCompile(`\?|:[^\\].*@`)
)

// Connect opens sqlite:FILE, and creates the file if there is none. Its stores
// are of type store.Database. An existing database keeps its tables and settings.
func Connect(ctx context.Context, rawURL string) (store.Server, error) {
	scheme, file, _ := strings.Cut(strings.TrimSpace(rawURL), ":")
	file = strings.TrimPrefix(file, "//")
	switch {
	case !strings.EqualFold(scheme, "sqlite"):
		return nil, form.Invalid("it does not start with sqlite:")
	case file == "":
		return nil, form.Invalid("it names no file")
	case serverLike.MatchString(file):
		return nil, form.Invalid("SQLite takes no user, password or options")
	}
	name := "sqlite:" + file
	if _, err := os.Stat(filepath.Dir(file)); err != nil { // SQLite would not say why
		return nil, fmt.Errorf("%s: cannot connect: %w", name, err)
	}
	// SQLite has one writer at a time. This process's runs queue for a single
	// connection. Another process is waited for, which SQLite does only when a
	// transaction takes its write lock at the start.
	db, err := sql.Open("sqlite", fmt.Sprintf("file:%s?_txlock=immediate&_pragma=busy_timeout(%d)",
		url.PathEscape(file), remote.ReplyTimeout.Milliseconds()))
	if err != nil {
		return nil, fmt.Errorf("%s: cannot connect: %w", name, err)
	}
	db.SetMaxOpenConns(1)
	speedUp(ctx, db)
	return remote.Connect(ctx, sqlstore.New(db, dialect), name, "")
}

// speedUp spares each commit its wait for the disk, which is safe only with a
// write-ahead log. That mode stays with a file, so only a new one is given it.
// Whatever fails here costs speed, or fails again in the trial write.
func speedUp(ctx context.Context, db *sql.DB) {
	pragma := func(text string) (value string) {
		_ = db.QueryRowContext(ctx, "PRAGMA "+text).Scan(&value)
		return value
	}
	if pragma("page_count") == "0" {
		pragma("journal_mode = WAL")
	}
	if pragma("journal_mode") == "wal" {
		pragma("synchronous = NORMAL")
	}
}
