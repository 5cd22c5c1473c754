package storeurl_test

import (
	"context"
	"database/sql"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/go-zookeeper/zk"
	"github.com/redis/go-redis/v9"

	"github.com/offsetlab/offsetlab/sim/store/internal/remote"
)

// A site is a part of a server that only this test uses, and that already
// holds a user's data under names like ours.
type site struct {
	url string
	// contents lists every table, key or node with its value, in order.
	contents func() []string
}

func siteOf(t *testing.T, kind string) site {
	address := urlOf(t, kind)
	switch kind {
	case "sqlite":
		db := openSQL(t, "sqlite", strings.TrimPrefix(address, "sqlite:"))
		return sqlSite(t, address, db, "SELECT name FROM sqlite_schema WHERE type = 'table'")
	case "mysql":
		return mysqlSite(t, parse(t, address))
	case "redis":
		s, _ := redisSite(t, parse(t, address))
		return s
	}
	return zookeeperSite(t, parse(t, address))
}

func parse(t *testing.T, address string) *url.URL {
	u, err := url.Parse(address)
	must(t, err)
	return u
}

func openSQL(t *testing.T, driver, source string) *sql.DB {
	db, err := sql.Open(driver, source)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

func execute(t *testing.T, db *sql.DB, statement string) {
	_, err := db.Exec(statement)
	must(t, err)
}

func mysqlSite(t *testing.T, u *url.URL) site {
	config := mysql.NewConfig()
	config.User, config.Net, config.Addr = u.User.Username(), "tcp", u.Host
	config.Passwd, _ = u.User.Password()
	config.Params = map[string]string{"autocommit": "1"} // or its reads would hold locks
	admin, name := openSQL(t, "mysql", config.FormatDSN()), remote.NewPrefix()
	execute(t, admin, "CREATE DATABASE "+name)
	t.Cleanup(func() { execute(t, admin, "DROP DATABASE "+name) })
	config.DBName, u.Path = name, name
	return sqlSite(t, u.String(), openSQL(t, "mysql", config.FormatDSN()), "SHOW TABLES")
}

func sqlSite(t *testing.T, address string, db *sql.DB, listTables string) site {
	execute(t, db, "CREATE TABLE offsetlab_offsets (id BIGINT PRIMARY KEY)")
	execute(t, db, "INSERT INTO offsetlab_offsets VALUES (42)")
	column := func(query string) (values []string) {
		rows, err := db.Query(query)
		must(t, err)
		defer rows.Close()
		for rows.Next() {
			var value string
			must(t, rows.Scan(&value))
			values = append(values, value)
		}
		must(t, rows.Err())
		return values
	}
	return site{address, func() (lines []string) {
		for _, table := range column(listTables) {
			lines = append(lines, table+" has "+column("SELECT COUNT(*) FROM " + table)[0])
		}
		slices.Sort(lines)
		return append(lines, column("SELECT id FROM offsetlab_offsets")...)
	}}
}

func redisSite(t *testing.T, u *url.URL) (site, *redis.Client) {
	u.Path = "15"
	options, err := redis.ParseURL(u.String())
	must(t, err)
	client, mine := redis.NewClient(options), remote.NewPrefix()+":offsets"
	t.Cleanup(func() { must(t, client.Close()) })
	must(t, client.Set(t.Context(), mine, "42", 0).Err())
	t.Cleanup(func() { must(t, client.Del(context.Background(), mine).Err()) })
	return site{u.String(), func() []string {
		keys, err := client.Keys(t.Context(), "*").Result()
		must(t, err)
		slices.Sort(keys)
		return append(keys, client.Get(t.Context(), mine).Val())
	}}, client
}

func zookeeperSite(t *testing.T, u *url.URL) site {
	conn, _, err := zk.Connect(strings.Split(u.Host, ","), 10*time.Second, zk.WithLogInfo(false))
	must(t, err)
	t.Cleanup(conn.Close)
	for _, name := range []string{remote.NewPrefix(), "consumers", "offsetlab", "offsets", "orders", "0"} {
		u.Path += "/" + name
		node := u.Path
		_, err := conn.Create(node, []byte("42"), 0, zk.WorldACL(zk.PermAll))
		must(t, err)
		t.Cleanup(func() { must(t, conn.Delete(node, -1)) })
	}
	u.Path, _, _ = strings.Cut(u.Path, "/consumers")
	var list func(node string) []string
	list = func(node string) []string {
		value, _, err := conn.Get(node)
		must(t, err)
		children, _, err := conn.Children(node)
		must(t, err)
		lines := []string{strings.TrimPrefix(node, u.Path) + " = " + string(value)}
		for _, child := range slices.Sorted(slices.Values(children)) {
			lines = append(lines, list(node+"/"+child)...)
		}
		return lines
	}
	return site{u.String(), func() []string { return list(u.Path) }}
}
