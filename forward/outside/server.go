package outside

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/process"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// A URL is a server's address without its credentials, so it may be stored and shown.
type URL string

// logins holds, by URL, the user:password that was written in it. They never leave this process.
var logins sync.Map

// DecodeConfig implements config.Decoder. Its errors do not repeat the text.
func (u *URL) DecodeConfig(node config.Node, values config.Values) error {
	var text string
	if err := node.Decode(&text, values); err != nil {
		return err
	}
	address, err := url.Parse(text)
	switch {
	case err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" || strings.Contains(address.Path, "@"):
		return node.Errorf("url is not a server's address; write it as http://localhost:4242, with %%-escapes for any signs in a password")
	case strings.ContainsAny(text, "?#"):
		return node.Errorf("url cannot have a ? or a #; give a token through `credentials`, and options in `config`")
	}
	user := address.User
	address.User = nil
	*u = URL(strings.TrimRight(address.String(), "/"))
	if user != nil {
		password, _ := user.Password()
		logins.Store(*u, user.Username()+":"+password)
	}
	return nil
}

// A server is where requests go, and the Authorization header that they carry, if any.
type server struct {
	url           URL
	authorization string
	queue         *queue
}

func (m *Served) server() (server, error) {
	s, secret := server{url: m.URL, queue: queueAt(m.URL)}, ""
	if m.Credentials != "" {
		if secret = strings.TrimSpace(os.Getenv(m.Credentials)); secret == "" {
			return s, setting.Errorf("credentials", "names no environment variable that is set; export one that holds user:password or a token, and give its name")
		}
	} else if login, written := logins.Load(m.URL); written {
		secret = login.(string)
	}
	if strings.Contains(secret, ":") {
		s.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(secret))
	} else if secret != "" {
		s.authorization = "Bearer " + secret
	}
	return s, nil
}

// client follows no redirect, which would turn a POST into a GET or take it to another host.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// call posts a request or, if that is nil, gets. It reads at most limit bytes.
func (s server) call(ctx context.Context, endpoint string, r *request, limit int) (reply, error) {
	response, err := s.send(ctx, endpoint, r)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return reply{}, cmp.Or(context.Cause(ctx), fmt.Errorf("did not answer /%s: %w; see that the server is running there", endpoint, failed.Err))
	} else if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, int64(limit)))
	if _, long := errors.AsType[*http.MaxBytesError](err); long {
		return reply{}, fmt.Errorf("answered /%s with more than %d bytes", endpoint, limit)
	} else if err != nil {
		return reply{}, cmp.Or(context.Cause(ctx), fmt.Errorf("broke off its answer to /%s: %w", endpoint, err))
	}
	answer, err := readReply(endpoint, response.StatusCode, body)
	if err != nil {
		return reply{}, fmt.Errorf("answered /%s with %w", endpoint, err)
	}
	return answer, nil
}

func (s server) send(ctx context.Context, endpoint string, r *request) (*http.Response, error) {
	method, body := http.MethodGet, []byte(nil)
	if r != nil {
		var err error
		if body, err = json.Marshal(r); err != nil {
			return nil, err
		}
		method = http.MethodPost
	}
	call, err := http.NewRequestWithContext(ctx, method, string(s.url)+"/"+endpoint, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	call.Header.Set("Content-Type", "application/json")
	// The reference C++ server writes the head and the body apart, so on a connection
	// that is kept each reply waits 40 ms for a delayed ACK. It has no TLS.
	call.Close = call.URL.Scheme == "http"
	// This is not sent, but lets the client try again if the server has just closed an idle connection.
	call.Header["Idempotency-Key"] = nil
	if s.authorization != "" {
		call.Header.Set("Authorization", s.authorization)
	}
	return client.Do(call)
}

func readReply(endpoint string, status int, body []byte) (r reply, err error) {
	var into any = &r
	if endpoint == "Gradient" {
		into = &struct {
			*reply
			Output *[]number
		}{&r, &r.gradient}
	}
	switch err = readJSON(body, into); {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return r, fmt.Errorf("status %d; check the credentials, which Slurm jobs and replays get only through `credentials`", status)
	case err == nil && r.Error != nil:
		return r, fmt.Errorf("the error %s", process.Excerpt([]byte(r.Error.Type+": "+r.Error.Message)))
	case status != http.StatusOK:
		return r, fmt.Errorf("status %d, %q; see the server's log", status, process.Excerpt(body))
	case err != nil:
		return r, fmt.Errorf("%q, which is not a UM-Bridge reply", process.Excerpt(body))
	}
	return r, nil
}
