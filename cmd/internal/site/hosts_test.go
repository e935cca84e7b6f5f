package site

import (
	"context"
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/cmd/internal/browsertest"
)

var whole = flag.Bool("whole", false, "test the static site, which takes a while to compile")

// staticFolder holds the static site, which is built once for all the tests.
var staticFolder string

var buildStatic = sync.OnceValue(func() (err error) {
	if staticFolder, err = os.MkdirTemp("", "heapsim-site-test"); err != nil {
		return err
	}
	return Build(context.Background(), staticFolder)
})

func TestMain(m *testing.M) {
	m.Run()
	_ = os.RemoveAll(staticFolder)
}

// serveStatic puts the static site on a plain file server, under a path. It skips the test without -whole.
func serveStatic(t testing.TB) (home string) {
	t.Helper()
	return serveUnderAPath(t, staticFiles(t))
}

// staticFiles is a plain file server for the static site. It skips the test without -whole.
func staticFiles(t testing.TB) http.Handler {
	t.Helper()
	if !*whole {
		t.Skip("the static site is tested with -whole")
	}
	require.NoError(t, buildStatic())
	return http.FileServer(http.Dir(staticFolder))
}

func serveUnderAPath(t testing.TB, files http.Handler) (home string) {
	host := httptest.NewServer(http.StripPrefix("/course/gc/", files))
	t.Cleanup(host.Close)
	return host.URL + "/course/gc/"
}

// serveLive serves the site as sim serve does.
func serveLive(t *testing.T) (home string) {
	t.Helper()
	host := httptest.NewServer(handler(t))
	t.Cleanup(host.Close)
	return host.URL + "/"
}

// inBrowser runs a test against sim serve's pages, or with -whole against the static site. CI runs both.
func inBrowser(t *testing.T) (page *browsertest.Page, home string) {
	t.Helper()
	if *whole {
		home = serveStatic(t)
	} else {
		home = serveLive(t)
	}
	return browsertest.Open(t, home), home
}
