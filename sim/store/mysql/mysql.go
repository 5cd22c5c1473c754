// Package mysql keeps positions and output in MySQL or MariaDB.
package mysql

import (
	"context"
	"database/sql"

	driver "github.com/go-sql-driver/mysql"

	"github.com/offsetlab/offsetlab/sim/store"
	"github.com/offsetlab/offsetlab/sim/store/internal/remote"
	"github.com/offsetlab/offsetlab/sim/store/internal/sqlstore"
)

var form = remote.Form{
	Schemes: []string{"mysql"},
	Port:    "3306",
	Options: []string{"tls"},
	Usage:   "mysql://USER:PASSWORD@HOST[:PORT]/DATABASE[?tls=true]",
}

var dialect = sqlstore.Dialect{
	Name:         "VARBINARY(255)", // VARCHAR would take Orders and orders for one topic
	Serial:       "BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY",
	TableOptions: " ENGINE=InnoDB", // the server's default may have no transactions
	ForUpdate:    " FOR UPDATE",
}

// maxConnections stays well below a server's default limit of 151.
const maxConnections = 32

// Connect connects to mysql://USER:PASSWORD@HOST:PORT/DATABASE. The option
// tls is true, skip-verify, preferred (the default) or false. Its stores are
// of type store.Database.
func Connect(ctx context.Context, url string) (store.Server, error) {
	u, err := form.Parse(url)
	if err != nil {
		return nil, err
	}
	if u.Path == "" {
		return nil, form.Invalid("it names no database")
	}
	config := driver.NewConfig()
	config.User, config.Passwd = u.User.Username(), u.Password()
	config.Net, config.Addr, config.DBName = "tcp", u.Hosts[0], u.Path
	config.Timeout, config.ReadTimeout, config.WriteTimeout = remote.ConnectTimeout, remote.ReplyTimeout, remote.ReplyTimeout
	config.Logger = &driver.NopLogger{}
	config.InterpolateParams = true // one round trip for a statement
	config.Params = map[string]string{"autocommit": "1", "sql_mode": "'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'"}
	config.TLSConfig = "preferred"
	if u.Options.Has("tls") {
		config.TLSConfig = u.Options.Get("tls")
	}
	connector, err := driver.NewConnector(config)
	if err != nil {
		return nil, form.Invalid("tls must be true, skip-verify, preferred or false")
	}
	db := sql.OpenDB(connector)
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxConnections)
	return remote.Connect(ctx, sqlstore.New(db, dialect), u.String(), config.Passwd)
}
