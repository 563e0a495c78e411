//go:build ignore

// Each line of stdin is a case: {"remote": BOOL, "steps": [[VERB, ARGUMENT...]...]}. The answer, on
// descriptor 3, is an array of what its kiln, tree, text and syncs steps saw. Paths start from the
// project's folder.
//
//	put NAME TEXT | link NAME TARGET | chmod NAME OCTAL | remove NAME
//	kiln LINE        runs a command, an hour after the one before
//	tree NAME        lists all beneath a folder, with modes and the targets of links
//	text NAME        reads a file
//	fail OP ENDING   makes the remote fail OP on paths with this ending, for the next command
//	syncs            counts the files that the last command synced on the remote
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"kiln/internal/cli"
	"kiln/internal/disk"
	"kiln/internal/plan"
)

const home = "/else/wh[e]re?/project"

// A remote is a file system whose root is a local folder, so none of its paths exists locally.
// It wraps errors, lists folders backwards, follows no link and renames only within a folder.
type remote struct {
	root               string
	failOp, failEnding string
	syncs              atomic.Int32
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

func (r *remote) do(op, name string, call func(local string) error) (err error) {
	switch {
	case !filepath.IsAbs(name) || filepath.Clean(name) != name:
		err = syscall.EINVAL
	case r.refuses(op, name):
		err = syscall.ELOOP
	case op == r.failOp && strings.HasSuffix(name, r.failEnding):
		err = syscall.EIO
	default:
		err = call(r.root + name)
	}
	if err != nil {
		return fmt.Errorf("remote %s: %w", op, err)
	}
	return nil
}

func get[T any](r *remote, op, name string, call func(string) (T, error)) (value T, err error) {
	err = r.do(op, name, func(local string) (err error) { value, err = call(local); return })
	return value, err
}

func (r *remote) OpenFile(name string, flag int, perm fs.FileMode) (disk.File, error) {
	return get(r, "open", name, func(local string) (disk.File, error) {
		f, err := os.OpenFile(local, flag, perm)
		if err != nil {
			return nil, err
		}
		return remoteFile{r, name, f}, nil
	})
}

func (r *remote) Stat(name string) (fs.FileInfo, error)  { return get(r, "stat", name, os.Stat) }
func (r *remote) Lstat(name string) (fs.FileInfo, error) { return get(r, "lstat", name, os.Lstat) }
func (r *remote) Readlink(name string) (string, error)   { return get(r, "readlink", name, os.Readlink) }
func (r *remote) Remove(name string) error               { return r.do("remove", name, os.Remove) }

func (r *remote) ReadDir(name string) (reversed []fs.DirEntry, err error) {
	entries, err := get(r, "readdir", name, os.ReadDir)
	for i := len(entries) - 1; i >= 0; i-- {
		reversed = append(reversed, entries[i])
	}
	return reversed, err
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

type remoteFile struct {
	fs   *remote
	name string
	file *os.File
}

func (f remoteFile) Read(p []byte) (int, error) {
	if err := f.fs.do("read", f.name, func(string) error { return nil }); err != nil {
		return 0, err
	}
	return f.file.Read(p)
}

func (f remoteFile) Write(p []byte) (int, error) {
	return get(f.fs, "write", f.name, func(string) (int, error) { return f.file.Write(p) })
}

func (f remoteFile) Sync() error {
	return f.fs.do("sync", f.name, func(string) error { f.fs.syncs.Add(1); return nil })
}

func (f remoteFile) Close() error { return f.file.Close() }

// A site is a project, on the remote or on the local disk.
type site struct {
	Remote bool
	Steps  [][]string

	fs  remote
	now time.Time
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func (s *site) at(name string) string { return filepath.Join(s.fs.root, home, name) }

// place makes the folders that lead to a file, and gives its local path.
func (s *site) place(name string) string {
	must(os.MkdirAll(filepath.Dir(s.at(name)), 0o777))
	return s.at(name)
}

// Run writes the command's text into every output, and then fails if that text is "fail".
func (s *site) Run(_ context.Context, job *plan.Job) error {
	for _, output := range job.Outputs {
		if err := os.WriteFile(s.place(output), []byte(job.Command), 0o751); err != nil {
			return err
		}
	}
	if job.Command == "fail" {
		return errors.New("it failed")
	}
	return nil
}

// kiln leaves out the wording of errors, which may differ.
func (s *site) kiln(line string) any {
	var stdout, stderr strings.Builder
	s.now = s.now.Add(time.Hour)
	env := cli.Env{Dir: s.at("."), Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stderr,
		Runner: s, Now: func() time.Time { return s.now }}
	if s.Remote {
		env.Dir, env.FS = home, &s.fs
	}
	s.fs.syncs.Store(0)
	status := cli.Run(context.Background(), env, strings.Fields(line))
	s.fs.failOp = ""
	lines := strings.Split(stdout.String(), "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "failed ") {
			lines[i], _, _ = strings.Cut(line, ":")
		}
	}
	return map[string]any{"status": status, "stdout": strings.Join(lines, "\n"), "stderr": stderr.Len() > 0}
}

func (s *site) tree(top string) []string {
	lines := []string{}
	filepath.Walk(s.at(top), func(name string, info fs.FileInfo, err error) error {
		if err == nil {
			relative, _ := filepath.Rel(s.at("."), name)
			target, _ := os.Readlink(name)
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %v %s", relative, info.Mode(), target)))
		}
		return nil
	})
	return lines
}

func (s *site) play() (seen []any) {
	defer func() {
		if problem := recover(); problem != nil {
			seen = append(seen, fmt.Sprint("panic: ", problem))
		}
	}()
	root, err := os.MkdirTemp("", "kiln-case-")
	must(err)
	defer os.RemoveAll(root)
	s.fs.root, s.now = root, time.Date(2024, 5, 6, 0, 0, 0, 0, time.UTC)
	s.place("Kilnfile")
	for _, step := range s.Steps {
		switch step[0] {
		case "put":
			must(os.WriteFile(s.place(step[1]), []byte(step[2]), 0o666))
		case "link":
			must(os.Symlink(step[2], s.place(step[1])))
		case "chmod":
			mode, _ := strconv.ParseUint(step[2], 8, 32)
			must(os.Chmod(s.at(step[1]), fs.FileMode(mode)))
		case "remove":
			must(os.RemoveAll(s.at(step[1])))
		case "fail":
			s.fs.failOp, s.fs.failEnding = step[1], step[2]
		case "kiln":
			seen = append(seen, s.kiln(step[1]))
		case "tree":
			seen = append(seen, s.tree(step[1]))
		case "text":
			text, _ := os.ReadFile(s.at(step[1]))
			seen = append(seen, string(text))
		case "syncs":
			seen = append(seen, s.fs.syncs.Load())
		}
	}
	return seen
}

func main() {
	syscall.Umask(0o026)
	cases, answers := json.NewDecoder(os.Stdin), json.NewEncoder(os.NewFile(3, "answers"))
	for cases.More() {
		var s site
		must(cases.Decode(&s))
		must(answers.Encode(s.play()))
	}
}
