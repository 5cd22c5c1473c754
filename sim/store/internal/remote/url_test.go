package remote

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParse(t *testing.T) {
	form := Form{Schemes: []string{"db"}, Port: "7", Several: true, Options: []string{"tls"}}
	type parts struct{ Shown, User, Password, TLS string }
	for raw, want := range map[string]parts{
		"db://host":                  {Shown: "db://host:7"},
		" DB://host:1/\r\n":          {Shown: "db://host:1"},
		"db://a:1, b,[::1]:3/x/y/":   {Shown: "db://a:1,b:7,[::1]:3/x/y"},
		"db://me:pw@host/x?tls=true": {"db://host:7/x", "me", "pw", "true"},
		"db://me:p@:+ w!@host":       {"db://host:7", "me", "p@:+ w!", ""},
		"db://m%3Ae:%2F%25%23@host":  {"db://host:7", "m:e", "/%#", ""},
	} {
		u, err := form.Parse(raw)
		if err != nil {
			t.Errorf("%q: %v", raw, err)
		}
		if diff := cmp.Diff(want, parts{u.String(), u.User.Username(), u.Password(), u.Options.Get("tls")}); diff != "" {
			t.Errorf("%q (-want +got):\n%s", raw, diff)
		}
	}
}
