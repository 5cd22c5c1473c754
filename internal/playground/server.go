// Package playground serves the browser playground and the lessons.
//
// A request can bring a scenario's text, built-in names and settings. It can
// name no file, command or store, and its work is bounded: see limits.go.
package playground

import (
	"embed"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzhttp"

	"github.com/offsetlab/offsetlab/sim/report/html"
)

//go:embed assets pages.html
var files embed.FS

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Handler answers requests addressed to localhost, to the address at which
// they arrived, or to one of the host names given.
func Handler(allowedHosts ...string) http.Handler { return handler(newRunner(), allowedHosts) }

func handler(runs *runner, allowedHosts []string) http.Handler {
	own, _ := fs.Sub(files, "assets") // the name is valid
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", servePlayground)
	mux.Handle("POST /api/run", runs)
	mux.HandleFunc("GET /lessons/{$}", serveLessons)
	mux.HandleFunc("GET /lessons/{file}", serveLesson)
	// The addresses mirror the source tree, so that modules import each other,
	// and lessons link to code, by the same relative paths in both.
	mux.Handle("GET /internal/playground/assets/{file}", serveAssets(own))
	mux.Handle("GET /sim/report/html/assets/{file}", serveAssets(html.Assets()))
	mux.HandleFunc("GET /{path...}", serveSource)
	return guard(allowedHosts, gzhttp.GzipHandler(mux))
}

// assetTypes are fixed here, since a system's own table can have them wrong.
var assetTypes = map[string]string{"js": "text/javascript; charset=utf-8", "css": "text/css; charset=utf-8"}

func serveAssets(assets fs.FS) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		text, err := fs.ReadFile(assets, r.PathValue("file"))
		_, extension, _ := strings.Cut(r.PathValue("file"), ".")
		if err != nil || assetTypes[extension] == "" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", assetTypes[extension])
		_, _ = w.Write(text) // the browser has gone
	}
}

// guard keeps other sites out, also those that point a name of theirs at this machine.
func guard(allowedHosts []string, next http.Handler) http.Handler {
	names := []string{"localhost"}
	for _, host := range allowedHosts {
		names = append(names, hostname(host))
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		switch host, origin := hostname(r.Host), r.Header.Get("Origin"); {
		case !slices.Contains(names, host) && !isOwnAddress(r, host):
			http.Error(w, "This server does not answer to that host name. Whoever runs it can add the name with --allow-host.", http.StatusForbidden)
		case origin != "" && !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host):
			http.Error(w, "This server answers only its own pages.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func hostname(hostAndPort string) string {
	return strings.ToLower((&url.URL{Host: hostAndPort}).Hostname())
}

func isOwnAddress(r *http.Request, host string) bool {
	address, err := netip.ParseAddr(host)
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return err == nil && (address.IsLoopback() || local != nil && address == local.AddrPort().Addr().Unmap())
}
