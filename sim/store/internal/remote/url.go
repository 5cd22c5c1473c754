package remote

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Form describes the URLs that one kind of server accepts.
type Form struct {
	Schemes []string
	Port    string   // the default
	Several bool     // hosts may be a list
	Options []string // names allowed in the query
	Usage   string
}

// A URL is a parsed server address.
type URL struct {
	Scheme  string
	User    *url.Userinfo // nil when absent
	Hosts   []string      // each with its port
	Path    string        // without slashes at either end
	Options url.Values
}

// String leaves out the user name too, which some tools read as a password.
func (u URL) String() string {
	return strings.TrimSuffix(u.Scheme+"://"+strings.Join(u.Hosts, ",")+"/"+u.Path, "/")
}

// Password is empty when there is none.
func (u URL) Password() string {
	password, _ := u.User.Password()
	return password
}

// Invalid reports a fault in a URL. The reason must quote no part of it: in
// a malformed URL, any part may be the password.
func (f Form) Invalid(reason string) error {
	return fmt.Errorf("bad store URL: %s; write %s", reason, f.Usage)
}

// These are narrow so that a misplaced password is refused, not printed as
// part of a host or a path.
var (
	hostPattern = regexp.MustCompile(`^(?:([\w.-]+)|\[([[:xdigit:]:.]+)\])(?::(\d+))?$`)
	pathPattern = regexp.MustCompile(`^[\pL\pN_$./-]*$`)
)

// Parse reads a URL. Unlike url.Parse it takes a list of hosts, and its
// errors never quote the input.
func (f Form) Parse(raw string) (URL, error) {
	u, err := f.parse(strings.TrimSpace(raw))
	if err != nil {
		return URL{}, f.Invalid(err.Error())
	}
	return u, nil
}

func (f Form) parse(raw string) (u URL, err error) {
	scheme, rest, found := strings.Cut(raw, "://")
	u.Scheme = strings.ToLower(scheme)
	if !found || !slices.Contains(f.Schemes, u.Scheme) {
		return u, fmt.Errorf("it does not start with %s://", f.Schemes[0])
	}
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		if u.User, err = parseUser(rest[:at]); err != nil {
			return u, err
		}
		rest = rest[at+1:]
	}
	rest, query, _ := strings.Cut(rest, "?")
	hosts, path, _ := strings.Cut(rest, "/")
	if u.Hosts, err = f.parseHosts(hosts); err != nil {
		return u, err
	}
	u.Path = strings.Trim(path, "/")
	if !pathPattern.MatchString(u.Path) {
		return u, errors.New("the path may hold only letters, digits and _ $ . / -")
	}
	u.Options, err = f.parseOptions(query)
	return u, err
}

func parseUser(text string) (*url.Userinfo, error) {
	name, password, hasPassword := strings.Cut(text, ":")
	name, nameErr := url.PathUnescape(name)
	password, passwordErr := url.PathUnescape(password)
	switch {
	case nameErr != nil || passwordErr != nil || strings.ContainsAny(text, "/?#"):
		return nil, errors.New("in a user name or password, / ? # and % must be written %2F %3F %23 and %25")
	case hasPassword:
		return url.UserPassword(name, password), nil
	}
	return url.User(name), nil
}

func (f Form) parseHosts(list string) (hosts []string, err error) {
	for host := range strings.SplitSeq(list, ",") {
		parts := hostPattern.FindStringSubmatch(strings.TrimSpace(host))
		if parts == nil {
			return nil, errors.New("the host is missing, or is not HOST or HOST:PORT")
		}
		port := parts[3]
		if port == "" {
			port = f.Port
		}
		if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
			return nil, errors.New("the port is not between 1 and 65535")
		}
		hosts = append(hosts, net.JoinHostPort(parts[1]+parts[2], port))
	}
	if len(hosts) > 1 && !f.Several {
		return nil, errors.New("it names more than one host")
	}
	return hosts, nil
}

func (f Form) parseOptions(query string) (url.Values, error) {
	options, err := url.ParseQuery(query)
	if err != nil {
		return nil, errors.New("the options are not NAME=VALUE pairs joined by &")
	}
	for name := range options {
		if !slices.Contains(f.Options, name) {
			return nil, errors.New("it has an unknown option")
		}
	}
	return options, nil
}
