package cli_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"kiln/internal/cli"
	"kiln/internal/disk"
	"kiln/internal/plan"
)

var _ disk.FS = disk.OS{}

// A remote is a file system whose root is a local folder, so none of its paths exists locally.
// It takes every liberty that the interface allows.
type remote struct {
	root string

	mu    sync.Mutex
	open  int
	calls []string                    // as "op name"
	hook  func(op, name string) error // an error fails the call
}

// refuses reports whether a call would have to follow a link.
func (r *remote) refuses(op, name string) bool {
	switch op {
	case "read", "write", "sync", "close":
		return false
	case "lstat", "readlink", "mkdir", "rename", "remove":
		name = filepath.Dir(name)
	}
	for ; name != "/"; name = filepath.Dir(name) {
		if _, err := os.Readlink(r.root + name); err == nil {
			return true
		}
	}
	return false
}

func (r *remote) do(op, name string, call func(local string) error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, op+" "+name)
	var err error
	if !filepath.IsAbs(name) || filepath.Clean(name) != name {
		err = errors.New("the path is not clean and absolute")
	} else if r.refuses(op, name) {
		err = syscall.ELOOP
	} else if r.hook != nil {
		err = r.hook(op, name)
	}
	if err == nil {
		err = call(r.root + name)
	}
	if err != nil {
		return fmt.Errorf("remote %s: %w", op, err)
	}
	return nil
}

func (r *remote) OpenFile(name string, flag int, perm fs.FileMode) (file disk.File, err error) {
	err = r.do("open", name, func(local string) error {
		f, err := os.OpenFile(local, flag, perm)
		if err == nil {
			r.open++
			file = &remoteFile{r, name, f, flag&(os.O_WRONLY|os.O_RDWR) != 0}
		}
		return err
	})
	return file, err
}

func (r *remote) Stat(name string) (info fs.FileInfo, err error) {
	err = r.do("stat", name, func(local string) (err error) { info, err = os.Stat(local); return })
	return info, err
}

func (r *remote) Lstat(name string) (info fs.FileInfo, err error) {
	err = r.do("lstat", name, func(local string) (err error) { info, err = os.Lstat(local); return })
	return info, err
}

func (r *remote) ReadDir(name string) (reversed []fs.DirEntry, err error) {
	err = r.do("readdir", name, func(local string) error {
		entries, err := os.ReadDir(local)
		for i := len(entries) - 1; i >= 0; i-- {
			reversed = append(reversed, entries[i])
		}
		return err
	})
	return reversed, err
}

func (r *remote) Readlink(name string) (target string, err error) {
	err = r.do("readlink", name, func(local string) (err error) { target, err = os.Readlink(local); return })
	return strings.TrimPrefix(target, r.root), err
}

func (r *remote) Mkdir(name string, perm fs.FileMode) error {
	return r.do("mkdir", name, func(local string) error { return os.Mkdir(local, perm) })
}

func (r *remote) Chmod(name string, mode fs.FileMode) error {
	return r.do("chmod", name, func(local string) error { return os.Chmod(local, mode) })
}

func (r *remote) Chtimes(name string, atime, mtime time.Time) error {
	return r.do("chtimes", name, func(local string) error { return os.Chtimes(local, atime, mtime) })
}

func (r *remote) Rename(from, to string) error {
	return r.do("rename", to, func(local string) error {
		if filepath.Dir(from) != filepath.Dir(to) {
			return syscall.EXDEV
		}
		return os.Rename(r.root+from, local)
	})
}

func (r *remote) Remove(name string) error { return r.do("remove", name, os.Remove) }

type remoteFile struct {
	fs      *remote
	name    string
	file    *os.File
	written bool
}

func (f *remoteFile) Read(p []byte) (int, error) {
	if err := f.fs.do("read", f.name, func(string) error { return nil }); err != nil {
		return 0, err
	}
	return f.file.Read(p)
}

func (f *remoteFile) Write(p []byte) (n int, err error) {
	err = f.fs.do("write", f.name, func(string) (err error) { n, err = f.file.Write(p); return })
	return n, err
}

func (f *remoteFile) Sync() error { return f.fs.do("sync", f.name, func(string) error { return nil }) }

func (f *remoteFile) Close() error {
	if err := f.file.Close(); err != nil {
		return err
	}
	f.fs.mu.Lock()
	f.fs.open--
	f.fs.mu.Unlock()
	if !f.written {
		return nil
	}
	return f.fs.do("close", f.name, func(string) error { return nil })
}

// A site is a project, on a remote or on the local disk.
type site struct {
	*testing.T
	*remote
	local   bool
	now     time.Time
	dir     string       // the name by which kiln knows the project
	stdin   io.Reader    // nil asks for one build
	printed func(string) // hears all output, if it is set
	during  func()       // called by each command
}

const home = "/far/away[1]*/project"

func newSite(t *testing.T, local bool) *site {
	old := syscall.Umask(0o007)
	t.Cleanup(func() { syscall.Umask(old) })
	root, err := filepath.EvalSymlinks(t.TempDir())
	s := &site{T: t, remote: &remote{root: root}, local: local, dir: home, now: time.Date(2024, 3, 1, 12, 0, 0, 0, time.UTC)}
	s.must(err)
	s.must(os.MkdirAll(s.at("."), 0o777))
	return s
}

func onBothDisks(t *testing.T, test func(*site)) {
	t.Run("local", func(t *testing.T) { test(newSite(t, true)) })
	t.Run("remote", func(t *testing.T) { test(newSite(t, false)) })
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// at gives the local path of a file of the project.
func (s *site) at(name string) string { return filepath.Join(s.root, home, name) }

func (s *site) put(name, text string) {
	s.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.at(name)), 0o777))
	s.must(os.WriteFile(s.at(name), []byte(text), 0o666))
}

func (s *site) link(name, target string) {
	s.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.at(name)), 0o777))
	s.must(os.Symlink(target, s.at(name)))
}

func (s *site) text(name string) string {
	data, _ := os.ReadFile(s.at(name))
	return string(data)
}

func (s *site) mode(name string, want fs.FileMode) {
	s.Helper()
	info, err := os.Lstat(s.at(name))
	s.must(err)
	if info.Mode() != want {
		s.Errorf("%s is %v, want %v", name, info.Mode(), want)
	}
}

// files lists all beneath a folder but folders.
func (s *site) files(top string) (names []string) {
	filepath.WalkDir(s.at(top), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, strings.TrimPrefix(name, s.at(".")+"/"))
		}
		return nil
	})
	return names
}

// Run makes every output, executable by all.
func (s *site) Run(_ context.Context, job *plan.Job) error {
	if s.during != nil {
		s.during()
	}
	for _, output := range job.Outputs {
		os.MkdirAll(filepath.Dir(s.at(output)), 0o777)
		os.WriteFile(s.at(output), []byte("made"), 0o666)
		os.Chmod(s.at(output), 0o755)
	}
	return nil
}

type transcript struct {
	text    string
	printed func(string)
}

func (t *transcript) Write(p []byte) (int, error) {
	t.text += string(p)
	if t.printed != nil {
		t.printed(t.text)
	}
	return len(p), nil
}

func (s *site) kiln(line string) (status int, output string) {
	out := transcript{printed: s.printed}
	env := cli.Env{Dir: s.root + s.dir, Stdin: strings.NewReader("build 1\n"), Stdout: &out, Stderr: &out,
		Runner: s, Now: func() time.Time { return s.now }}
	if !s.local {
		env.Dir, env.FS = s.dir, s.remote
	}
	if s.stdin != nil {
		env.Stdin = s.stdin
	}
	s.calls = nil
	status = cli.Run(context.Background(), env, strings.Fields(line))
	if s.open != 0 {
		s.Errorf("kiln %s left %d files open", line, s.open)
	}
	return status, out.text
}

func (s *site) says(line, want string) {
	s.Helper()
	if status, got := s.kiln(line); status != 0 || got != want {
		s.Fatalf("kiln %s gave %d and\n%swant 0 and\n%s", line, status, got, want)
	}
}

func (s *site) refuses(line, part string) {
	s.Helper()
	if status, got := s.kiln(line); status != 1 || !strings.Contains(got, part) {
		s.Fatalf("kiln %s gave %d and\n%swant 1 and %q", line, status, got, part)
	}
}

// steps gives those of the last command's calls that are one of these, in order.
func (s *site) steps(ops ...string) string {
	var found []string
	for _, call := range s.calls {
		for _, op := range ops {
			if strings.HasPrefix(call, op+" ") {
				found = append(found, op)
			}
		}
	}
	return strings.Join(found, " ")
}

// failing fails every such call on a path with this ending.
func (s *site) failing(op, ending string, err error) {
	s.hook = func(called, name string) error {
		if called == op && strings.HasSuffix(name, ending) {
			return err
		}
		return nil
	}
}
